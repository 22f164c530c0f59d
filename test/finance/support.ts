import { expect } from "vitest";
import { form } from "../imports/support.ts";
import { ok } from "../support/world.ts";

export const eur = (euros) => ({ amount: euros.toFixed(2), currency: "EUR" });

export function sheetOf(...rows) {
  return ["Invoice No,Booking Ref,Amount,Currency", ...rows.map((row) => row.join(","))].join("\n");
}

/** What the tests of money do in a world, beyond what every test does. */
export function financeIn(world) {
  const { manager, operator } = world;

  /** Approved, and nothing sent. */
  async function approved(carrier, { shipment = {}, quote = {} } = {}) {
    const late = await world.lateShipment(shipment);
    const option = await world.quote(late.caseId, carrier.name, quote);
    const card = await world.propose(late.caseId, option.id);
    const { booking } = await ok(world.decide(card, "approve", manager));
    return { ...late, bookingId: booking.id };
  }

  async function booked(carrier, fields?) {
    const story = await approved(carrier, fields);
    await world.work();
    const { status, receipt, wireReference } = await world.readBooking(story.bookingId);
    expect(status).toBe("booked");
    return { ...story, wireReference, theirs: receipt.bookingReference };
  }

  async function cancel(bookingId) {
    const asked = operator.post(`bookings/${bookingId}/cancellation-proposals`, {
      reason: "No longer needed.",
    });
    await ok(world.decide(await ok(asked), "approve", manager));
    await world.work();
    return (await world.readBooking(bookingId)).cancellations[0];
  }

  const importRows = (...rows) => ok(manager.post("invoices/imports", form(sheetOf(...rows))));
  const rowOf = async (bookingId) =>
    (await ok(operator.get(`reports/recoveries?search=${bookingId}`))).items[0];
  const recordVariance = (bookingId, kind, amount) =>
    ok(manager.post(`bookings/${bookingId}/variances`, { kind, amount, reason: "By phone." }));
  const monthSpend = async () => Number((await ok(operator.get("workspace"))).monthSpend.amount);

  return { approved, booked, cancel, importRows, rowOf, recordVariance, monthSpend };
}
