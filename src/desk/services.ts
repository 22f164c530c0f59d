import type { KeyObject } from "node:crypto";
import type { Booking } from "../domain/booking/booking.ts";
import type { ConnectorCapabilities, ConnectorProfile } from "../domain/booking/capabilities.ts";
import type { Connector } from "../domain/booking/connector.ts";
import { declaredFor } from "../domain/booking/handles.ts";
import type { Order } from "../domain/booking/order.ts";
import type { ShipmentRecord } from "../domain/case/shipment-record.ts";
import type { Mailbox } from "../domain/mail/mailbox.ts";
import type { ModelReader } from "../domain/mail/reading.ts";
import type { NotificationSettings } from "../domain/notify/channel.ts";
import type { Instant } from "../domain/time.ts";
import type { Notary } from "../evidence/log/notary.ts";
import type { Partners } from "../feeds/tracking/options.ts";
import type { Clock } from "../store/clock.ts";
import type { Database } from "../store/database.ts";
import type { Workspace } from "../store/desk/workspace.ts";
import type { SentReferences } from "../store/sent-references.ts";
import type { Store } from "../store/store.ts";
import type { TrackingSettings } from "./tracking/settings.ts";

/** The database, clock, connectors and settings from which each use case picks what it needs. */
export interface Services {
  db: Database;
  storeKind?: Store["kind"];
  clock: Clock;
  connectors: Connector[];
  /** Set while a server runs. Without one, a booking waits in the store until it is taken. */
  bookingWorker?: { runNow: RunBookingStep; readonly isStopping: boolean };
  /** Set by a server with a data folder. It shows an order that the store has lost. */
  sentReferences?: Pick<SentReferences, "has" | "add" | "remove">;
  /** Set where admins can save settings. It replaces the connectors and the settings below. */
  storedSettings?: StoredSettings;
  companyName?: string;
  /** For dates at a destination whose own zone is not known, and for the budget's months. */
  timeZone: string;
  /** Without one, nothing can be sealed or bundled. */
  notary?: Notary;
  /** The webhooks, folders and trackers that tracking messages come in by. */
  tracking?: TrackingSettings;
  /** Partners' private tracking codes. */
  partners?: Partners;
  /** Without them, nothing is announced. */
  notifications?: NotificationSettings;
  /** The account of the first e-mail channel. Without one, people send the desk's letters. */
  mailbox?: Mailbox;
  /** Set where there is a key for Claude, which then reads what the rules leave blank in a reply. */
  modelReader?: ModelReader;
  /** Where links lead. With no setting to say, it is known only once the server listens. */
  publicUrl?: string;
  log: Record<"info" | "warn" | "error", (fields: object, message: string) => void>;
}

export interface StoredSettings {
  /** The version that these services are at. */
  readonly version: number;
  /** Brings them to the store's version. Inside a transaction, pass that transaction. */
  catchUp(db: Database): Promise<void>;
  /** Lets secrets be opened that were saved under a signing key which is not in place. */
  alsoOpenWith(signingKey: KeyObject): void;
  /** Puts every secret under the signing key that is in place. */
  reseal(): Promise<void>;
}

/** What it takes to lock a shipment, apply the rules to it and commit the result. */
export type CaseServices = Pick<
  Services,
  | "db"
  | "clock"
  | "connectors"
  | "bookingWorker"
  | "sentReferences"
  | "storedSettings"
  | "timeZone"
  | "notifications"
  | "mailbox"
  | "log"
>;

export type MailServices = CaseServices & Pick<Services, "modelReader" | "publicUrl">;

/** A shipment and its workspace as an approval left them, which saves the first step a read. */
export interface ApprovalSnapshot extends Workspace {
  record: ShipmentRecord;
  now: Instant;
}

/** Gives the booking as the step left it, if the step heard from the carrier. */
export type RunBookingStep = (
  bookingId: string,
  approval?: ApprovalSnapshot,
) => Promise<Booking | undefined>;

export function connectorNamed(
  services: Pick<Services, "connectors">,
  name: string,
): Connector | undefined {
  return services.connectors.find(({ profile }) => profile.name === name);
}

/** A connector that now points elsewhere, or to another account, knows nothing of this order, so it is not asked. */
export function connectorFor(
  services: Pick<Services, "connectors">,
  { action }: { action: { connector: ConnectorProfile } },
): Connector | undefined {
  const { name, endpoint, account } = action.connector;
  const connector = connectorNamed(services, name);
  const accountNow = connector?.profile.account;
  const isOtherAccount = account && accountNow && account !== accountNow;
  return connector?.profile.endpoint === endpoint && !isOtherAccount ? connector : undefined;
}

/** What is declared now, since an admin may have corrected it. With no connector, no look-up. */
export function capabilitiesFor(
  services: Pick<Services, "connectors">,
  order: Order,
): ConnectorCapabilities {
  const current = connectorFor(services, order)?.profile.declares;
  if (current) return declaredFor(order, current);
  return { ...order.action.connector.declares, lookup: false };
}
