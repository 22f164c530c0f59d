import assert from "node:assert/strict";
import { addUser } from "../access/users.ts";
import { addOption } from "../desk/cases/add-option.ts";
import { addForwarder } from "../desk/mail/forwarders.ts";
import type { Services } from "../desk/services.ts";
import { changeItemDefaults } from "../desk/shipments/item-defaults.ts";
import { recordShipments } from "../desk/shipments/record-shipments.ts";
import { reportNews } from "../desk/shipments/report-news.ts";
import { viewShipment } from "../desk/views/shipment-view.ts";
import { compareText } from "../domain/lists.ts";
import { type Actor, type Role, systemActorId } from "../domain/roles.ts";
import { startCaseNumbersAt } from "../store/desk/cases.ts";
import { catalog, firstCaseNumber, itemDefaults, today } from "./catalog.ts";
import type { ControlledClock } from "./clock.ts";
import { simulatedForwarders } from "./mail/forwarders.ts";

export type Cast = Record<"operator" | "manager" | "admin", Actor>;

/** Plays the catalog into an empty store through the ordinary use cases, up to `today`. */
export async function seedDemo(services: Services, clock: ControlledClock): Promise<Cast> {
  const enrol = (role: Role, name: string) =>
    addUser(services, systemActorId, { email: `${role}@example.com`, role, name });
  const feed = await enrol("integration", "Synthetic carrier feed");
  const cast = {
    operator: await enrol("operator", "Demo operator"),
    manager: await enrol("manager", "Demo manager"),
    admin: await enrol("admin", "Demo admin"),
  };

  await startCaseNumbersAt(services.db, firstCaseNumber);
  const shipments = catalog.map(({ shipment }) => shipment);
  await recordShipments(services, feed, shipments);

  const events = catalog
    .flatMap(({ shipment: { reference }, events }) =>
      events.map((event) => ({ ...event, reference })),
    )
    .sort((a, b) => compareText(a.at, b.at));
  for (const { at, reference, ...event } of events) {
    clock.advanceTo(at);
    if ("news" in event) {
      await reportNews(services, feed, reference, event.news);
    } else {
      const { openCaseId } = await viewShipment(services, reference);
      assert(openCaseId, `${reference} has no case to quote for`);
      await addOption(services, cast.operator, openCaseId, event.quote);
    }
  }
  clock.advanceTo(today);

  await changeItemDefaults(services, cast.operator, { set: itemDefaults });
  for (const forwarder of simulatedForwarders)
    await addForwarder(services, cast.operator, forwarder);
  return cast;
}
