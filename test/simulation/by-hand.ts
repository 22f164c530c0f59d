import { pendingOrder, recordAnswer, takeOrder } from "../../src/desk/bookings/manual.ts";
import { minuteMs, secondMs } from "../../src/domain/time.ts";
import { attempt, bookingsIn, type Person, type Scene, termsOf, usd } from "./scene.ts";

/** Two people go for the same manual order. Whoever is allowed to take it rings the carrier. */
export function placeByHand(scene: Scene, bookingId: string): void {
  const { timeline, dice } = scene.chronicle;
  for (const person of [scene.cast.operator, scene.cast.admin]) {
    timeline.after(dice.duration(100, minuteMs), () => takeAndRing(scene, person, bookingId));
  }
}

export async function takeAndRing(scene: Scene, person: Person, bookingId: string): Promise<void> {
  const { services, carrier, chronicle } = scene;
  const booking = await attempt(scene, person, `takes the order on ${bookingId}`, (actor) =>
    takeOrder(services, actor, bookingId),
  );
  await scene.look();
  const order = booking && pendingOrder(booking);
  if (order?.status !== "acknowledged") return;

  const request = { reference: order.wireReference, notAfter: null, terms: termsOf(order.action) };
  const entry = carrier.takeIn(request, "desk");
  await chronicle.timeline.sleep(chronicle.dice.duration(secondMs, minuteMs));

  const current = bookingsIn(scene).find(({ id }) => id === bookingId);
  const isStillOpen = current && pendingOrder(current).id === order.id;
  const isForgotten = entry.status === "pending" || chronicle.dice.chance(0.2);
  if (!isStillOpen || isForgotten) return;

  const answer = entry.status === "declined" ? "declined" : "confirmed";
  const said = { answer, bookingReference: entry.id, cost: usd(entry.dollars) } as const;
  await attempt(scene, person, `records ${order.id} as ${answer}`, (actor) =>
    recordAnswer(services, actor, bookingId, said),
  );
  await scene.look();
}
