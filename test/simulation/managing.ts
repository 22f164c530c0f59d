import { type Attestation, attest } from "../../src/desk/bookings/attest.ts";
import { pendingOrder } from "../../src/desk/bookings/manual.ts";
import { recordRefund } from "../../src/desk/bookings/refunds-and-variances.ts";
import { type Ruling, settle } from "../../src/desk/bookings/settle-mismatch.ts";
import type { Booking } from "../../src/domain/booking/booking.ts";
import { sum } from "../../src/domain/lists.ts";
import { statedTime } from "../../src/domain/time.ts";
import { isBooked, tookEffect, wasBooked } from "./ledger.ts";
import { type AnyOrder, attempt, type Scene, usd } from "./scene.ts";

// A manager rings the carrier and repeats what its books say at that moment. They know nothing of
// requests that are still on their way.

const evidence = "Rang the carrier.";

export async function attestTo(scene: Scene, booking: Booking): Promise<void> {
  const { services, cast, chronicle } = scene;
  const order = pendingOrder(booking);
  const isMistaken = chronicle.strikes("manager attests wrongly", cast.deputy.name);
  const said = isMistaken ? mistakeAbout(order, scene) : truthAbout(order, scene);
  if (!said) return;

  const attested = await attempt(
    scene,
    cast.deputy,
    `attests ${order.id} ${said.outcome}`,
    (actor) => attest(services, actor, booking.id, said),
  );
  if (!attested) return;
  if (isMistaken) scene.misattested.add(booking.wireReference);
  chronicle.count("manager attests");
  await scene.look();
}

function truthAbout({ wireReference, action }: AnyOrder, scene: Scene): Attestation | null {
  const entries = scene.carrier.ledger.under(wireReference);
  if (entries.some(({ status }) => status === "pending")) return null;
  if (action.kind === "cancel") {
    return { outcome: entries.some(tookEffect) ? "cancelled" : "not_cancelled", evidence };
  }
  const booked = entries.find(isBooked);
  if (!booked) return { outcome: "not_booked", evidence };
  return { outcome: "booked", bookingReference: booked.id, cost: usd(booked.dollars), evidence };
}

/** The opposite of the truth. A request that is only pending is taken for a yes. */
function mistakeAbout({ wireReference, action }: AnyOrder, scene: Scene): Attestation {
  const entries = scene.carrier.ledger.under(wireReference);
  if (action.kind === "cancel") {
    return { outcome: entries.some(tookEffect) ? "not_cancelled" : "cancelled", evidence };
  }
  if (entries.some(wasBooked)) return { outcome: "not_booked", evidence };
  return { outcome: "booked", bookingReference: entries[0]?.id ?? "MISHEARD", evidence };
}

/** Keeps all that the carrier holds, at the carrier's price. */
export async function ruleOn(scene: Scene, booking: Booking): Promise<void> {
  const { services, cast, carrier, chronicle } = scene;
  const entries = carrier.ledger.under(booking.wireReference);
  if (entries.some(({ status }) => status === "pending")) return;

  const kept = entries.filter(isBooked);
  const cost = usd(sum(kept.map(({ dollars }) => dollars)));
  const { units, eta } = booking.action;
  const carriage = { units, eta: statedTime(eta ?? "") ?? undefined };
  const ruling: Ruling = kept[0]
    ? { outcome: "booked", bookingReference: kept[0].id, cost, ...carriage, evidence }
    : { outcome: "not_booked", evidence };
  const settled = await attempt(
    scene,
    cast.deputy,
    `settles ${booking.id} ${ruling.outcome}`,
    (actor) => settle(services, actor, booking.id, ruling),
  );
  if (!settled) return;
  scene.ruledOn.add(booking.wireReference);
  chronicle.count("manager settles a mismatch");
  await scene.look();
}

/** Enters the refunds that have come and that the desk has no way to read. */
export async function enterRefunds(scene: Scene, booking: Booking): Promise<void> {
  const { services, cast, carrier } = scene;
  for (const { id, wireReference, action, refund } of booking.cancellations) {
    const paid = carrier.ledger.under(wireReference).find(({ status }) => status === "refunded");
    if (!paid || refund?.status !== "pending" || action.connector.declares.lookup) continue;

    const amount = usd(action.cost.minor / 100 - paid.dollars);
    const said = { cancellationId: id, status: "refunded", amount, evidence } as const;
    await attempt(scene, cast.deputy, `records the refund for ${id}`, (actor) =>
      recordRefund(services, actor, booking.id, said),
    );
    await scene.look();
  }
}
