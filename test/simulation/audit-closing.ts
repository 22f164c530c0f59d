import { type Booking, isUnsettled } from "../../src/domain/booking/booking.ts";
import { declaredFor } from "../../src/domain/booking/handles.ts";
import { lifecycleOf } from "../../src/domain/booking/order.ts";
import { owedAsApproved } from "./audit-orders.ts";
import { isMisled } from "./audit-reports.ts";
import { canProveAbsence } from "./declarations.ts";
import { isBooked, tookEffect, wasBooked } from "./ledger.ts";
import { type AnyOrder, bookingsIn, ordersIn, type Scene } from "./scene.ts";

/** Money that the carrier is owed is never shown as free. */
export function auditHolds(scene: Scene): void {
  for (const { record, spend_minor } of scene.rows) {
    const owed = owedAsApproved(record.wireReference, scene);
    if (spend_minor >= owed * 100) continue;
    const held = `USD ${spend_minor / 100} is held for ${record.id}`;
    scene.chronicle.breaks("overspend", `${held}, and USD ${owed} is owed.`);
  }
}

/** Faults have stopped and no person has helped. The engine must have done all that it can. */
export function auditSettling(scene: Scene): void {
  const { chronicle } = scene;
  const orders = ordersIn(scene);
  for (const [reference, { card }] of scene.approvals) {
    const isKept = orders.some(({ wireReference }) => wireReference === reference);
    if (!isKept) chronicle.breaks("lost", `The approval of ${card.id} has no order.`);
  }
  for (const order of orders.filter((each) => isOwedAnOutcome(each, scene))) {
    const promise = order.status === "authorized" ? "lost" : "unsettled";
    chronicle.breaks(promise, `${order.id} is still ${order.status}.`);
  }
}

function isOwedAnOutcome(order: AnyOrder, { carrier, chronicle }: Scene): boolean {
  const { type } = order.action.connector;
  const declares = declaredFor(order, order.action.connector.declares);
  if (lifecycleOf(order)[order.status]?.settled || order.status === "mismatch") return false;
  if (order.status === "authorized") return type !== "manual";
  if (order.status === "sending" || canProveAbsence(declares)) return true;
  if (declares.lookup && carrier.ledger.under(order.wireReference).some(tookEffect)) return true;

  const waitedMs = chronicle.timeline.nowMs - Date.parse(order.statusSince);
  return order.status === "acknowledged" && waitedMs > declares.confirmsWithinSeconds * 1000;
}

/**
 * Every watch has looked again. Wherever the carrier can be asked, being misled is no longer an
 * excuse: the record agrees with the ledger, or it is in front of a manager.
 */
export function auditAgreement(scene: Scene): void {
  const { chronicle, carrier } = scene;
  for (const { record: booking, spend_minor } of scene.rows) {
    const { id, status, wireReference } = booking;
    const entries = carrier.ledger.under(wireReference);
    const standing = entries.filter(isBooked);
    const differs = (how: string) =>
      chronicle.breaks("contradiction", `In the end ${id} is ${status}, but ${how}.`);

    if (isUnsettled(booking) || !canBeChecked(booking, scene)) continue;

    const owed = carrier.ledger.owedUnder(wireReference);
    // A refund that only a person knows of stays held until they enter it.
    const awaitsPerson = booking.cancellations.some(
      ({ isAttested, refund }) => isAttested && refund?.status === "pending",
    );
    if ((status === "booked") !== standing.length > 0) {
      differs(`the carrier holds ${standing.length}`);
    } else if (standing.length > 1 && !scene.ruledOn.has(wireReference)) {
      differs("no manager was shown that the carrier holds two");
    } else if (awaitsPerson ? spend_minor < owed * 100 : spend_minor !== owed * 100) {
      differs(`it counts for USD ${spend_minor / 100} and USD ${owed} is owed`);
    }
  }
}

function canBeChecked(booking: Booking, scene: Scene): boolean {
  const { wireReference, dispatch } = booking;
  const declares = declaredFor(booking, scene.declares);
  if (!declares.lookup || dispatch.attempts === 0) return false;
  // Asked by its own ids, a carrier shows nothing of a booking whose id never reached us.
  if (declares.lookupNeedsHandle) return !isMisled(wireReference, scene);
  // Without a settling time, no answer is ever fresh enough to overrule a manager.
  return canProveAbsence(declares) || !scene.misattested.has(wireReference);
}

/** Managers have answered every question that was left. */
export function auditEnd(scene: Scene): void {
  const { chronicle, carrier } = scene;
  for (const booking of bookingsIn(scene)) {
    const { id, wireReference } = booking;
    if (isUnsettled(booking)) chronicle.breaks("unsettled", `No manager could settle ${id}.`);
    if (isMisled(wireReference, scene)) chronicle.count("outcome: desk was misled");
    if (carrier.ledger.under(wireReference).filter(wasBooked).length < 2) continue;
    const isShown = scene.ruledOn.has(wireReference);
    chronicle.count(
      `outcome: network's duplicate, ${isShown ? "shown" : "not shown"} to a manager`,
    );
  }
}
