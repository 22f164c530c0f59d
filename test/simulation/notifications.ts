import { takeNotification } from "../../src/desk/bookings/take-notification.ts";
import { minuteMs } from "../../src/domain/time.ts";
import type { Entry } from "./ledger.ts";
import type { Scene } from "./scene.ts";

/** Word that a booking has changed. It may come before the reply, long after it, twice or never. */
export function notifyOf({ id, reference, terms, source, past }: Entry, scene: Scene): void {
  const { chronicle, services, connectorName } = scene;
  if (terms.kind !== "book" || source === "outsider") return;
  if (chronicle.strikes("notification lost", "network")) return;

  const news = { handles: [id], wireReferences: [reference], change: past.length };
  const delivery = { body: Buffer.from(JSON.stringify(news)), headers: {} };
  const deliver = () =>
    chronicle.timeline.after(chronicle.dice.duration(5, 2 * minuteMs), async () => {
      await takeNotification(services, connectorName, delivery);
      chronicle.note("carrier", `notifies the desk of ${id}`);
      await scene.look();
    });
  deliver();
  if (chronicle.strikes("notification repeated", "network")) deliver();
}
