import type { Connector } from "../domain/booking/connector.ts";
import type { Declaration } from "../domain/booking/declaration.ts";
import { declaredFor } from "../domain/booking/handles.ts";
import type { Order } from "../domain/booking/order.ts";
import type { NotificationSettings } from "../domain/notify/channel.ts";
import type { Notary } from "../evidence/log/notary.ts";
import type { Partners } from "../feeds/tracking/options.ts";
import type { Clock } from "../store/clock.ts";
import type { Database } from "../store/database.ts";
import type { BookingWorker } from "./bookings/worker.ts";
import type { TrackingSettings } from "./tracking/settings.ts";

/** What every use case is handed. */
export interface Services {
  db: Database;
  clock: Clock;
  connectors: Connector[];
  /** Set while a server runs. Without one, a booking waits in the store until it is taken. */
  bookingWorker?: Pick<BookingWorker, "runNow">;
  /** For dates at a destination whose own zone is not known, and for the budget's months. */
  timeZone: string;
  /** Without one, nothing can be sealed or bundled. */
  notary?: Notary;
  /** The webhooks and folders that tracking messages come in by. */
  tracking?: TrackingSettings;
  /** Partners' private tracking codes. */
  partners?: Partners;
  /** Without them, nothing is announced. */
  notifications?: NotificationSettings;
  /** Where links lead. With no setting to say, it is known only once the server listens. */
  publicUrl?: string;
  log: Record<"info" | "warn" | "error", (fields: object, message: string) => void>;
}

export function connectorNamed(services: Services, name: string): Connector | undefined {
  return services.connectors.find(({ profile }) => profile.name === name);
}

/** A connector that now points elsewhere knows nothing of this order, so it is not asked. */
export function connectorFor(services: Services, { action }: Order): Connector | undefined {
  const connector = connectorNamed(services, action.connector.name);
  return connector?.profile.endpoint === action.connector.endpoint ? connector : undefined;
}

/** What is declared now, since an admin may have corrected it. With no connector, no look-up. */
export function declarationFor(services: Services, order: Order): Declaration {
  const current = connectorFor(services, order)?.profile.declares;
  if (current) return declaredFor(order, current);
  return { ...order.action.connector.declares, lookup: false };
}
