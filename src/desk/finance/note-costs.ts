import { earliestDayOf } from "../../domain/booking/booking.ts";
import { openCaseOf } from "../../domain/case/shipment-record.ts";
import {
  type CostEntry,
  type CostNote,
  customerKey,
  describeEntry,
  noteRefusal,
} from "../../domain/costs/notes.ts";
import { lateDeliveriesOf } from "../../domain/costs/penalties.ts";
import type { Day } from "../../domain/free-time/days.ts";
import { streams } from "../../domain/journal.ts";
import { conflict, found, invalid, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { monthOf, statedTime } from "../../domain/time.ts";
import { readWorkspace } from "../../store/desk/workspace.ts";
import { readCostSources, saveCostNote } from "../../store/finance/costs.ts";
import { appendToJournal } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import { recordOrder } from "../bookings/record-order.ts";
import { latestDayIn } from "../claims/change-claim.ts";
import { commit } from "../commit.ts";
import { type LockedShipment, withBooking, withShipment } from "../context.ts";
import { commentBy, enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";

// What people say of what an exception cost. None of it changes a case's version.

export async function noteCost(
  services: CaseServices,
  actor: Actor,
  reference: string,
  entry: CostEntry & { reason: string | null },
): Promise<void> {
  refuseIf(permissionRefusal(actor, "decide"));
  await withShipment(services, { kind: "shipment", id: reference }, async (locked) => {
    const { shipment, legs, notes } = await sourcesIn(locked);
    const today = latestDayIn(locked);
    refuseIf(noteRefusal(entry, { lines: shipment.lines, notes, exchange: locked.policy, today }));

    // A charge stays in the month of the late delivery that it is for.
    const late =
      entry.kind === "charged"
        ? lateDeliveriesOf(shipment, legs).find(
            ({ customer }) => customerKey(customer) === customerKey(entry.customer),
          )
        : undefined;
    const day = entry.kind === "recovered" ? entry.receivedOn : late?.day;
    const month = day?.slice(0, 7) ?? monthOf(locked.now, services.timeZone);
    const signed = { by: actorOnRecord(actor), at: locked.now };
    const note = { ...entry, ...signed, number: notes.length + 1, month };
    await save(locked, actor, note, describeEntry(note));
  });
}

export async function withdrawCostNote(
  services: CaseServices,
  actor: Actor,
  { reference, number }: { reference: string; number: number },
  reason: string,
): Promise<void> {
  refuseIf(permissionRefusal(actor, "decide"));
  await withShipment(services, { kind: "shipment", id: reference }, async (locked) => {
    const note = found((await sourcesIn(locked)).notes[number - 1], "entry", String(number));
    if (note.withdrawn) return;
    const withdrawn = { by: actorOnRecord(actor), at: locked.now, reason };
    await save(locked, actor, { ...note, withdrawn }, `Took back: ${describeEntry(note)}`);
  });
}

async function sourcesIn({ db, record: { shipment } }: LockedShipment) {
  const [sources] = await readCostSources(db, [shipment.reference]);
  return found(sources, "shipment", shipment.reference);
}

/** The note goes in the journal, and in the evidence of the shipment's last case if it has one. */
async function save(locked: LockedShipment, actor: Actor, note: CostNote, statement: string) {
  const { db, now, record } = locked;
  const { reference } = record.shipment;
  await saveCostNote(db, reference, note);

  const stored = openCaseOf(record) ?? record.cases.at(-1);
  const { reason } = note.withdrawn ?? note;
  const evidence = [enteredBy(actor, statement), ...commentBy(actor, reason)];
  if (stored) await commit(locked, actor.id, [{ type: "case.noted", case: stored, evidence }]);

  const type = note.withdrawn ? "cost.withdrawn" : "cost.noted";
  await appendToJournal(db, [
    {
      stream: streams.costs(reference),
      at: now,
      actorId: actor.id,
      type,
      data: { note, evidence },
    },
  ]);
}

/** For goods whose carrier sends no tracking. Null takes the day back. */
export function recordArrival(services: CaseServices, actor: Actor, id: string, day: Day | null) {
  refuseIf(permissionRefusal(actor, "decide"));
  return withBooking(services, id, async (booking, locked) => {
    const { arrivedOn: before, ...rest } = booking;
    if ((before?.iso ?? null) === day) return;
    if (booking.status !== "booked") {
      refuseIf(conflict("not_booked", "Only a booking that is booked can arrive."));
    }
    if (day && (day > latestDayIn(locked) || day < earliestDayOf(booking))) {
      const message = "Give a day between the booking and today.";
      refuseIf(invalid("day_out_of_range", message, "arrivedOn"));
    }

    const arrivedOn = day ? statedTime(day) : null;
    const statement = day ? `${id} arrived on ${day}.` : `Took back the arrival of ${id}.`;
    await recordOrder(locked, booking, arrivedOn ? { ...rest, arrivedOn } : rest, {
      actorId: actor.id,
      event: "arrival_recorded",
      evidence: [enteredBy(actor, statement)],
    });
  });
}

/** Has months that are over worked out again by today's policy, which they never are by themselves. */
export async function repriceMonths(
  { db, clock, timeZone }: Pick<CaseServices, "db" | "clock" | "timeZone">,
  actor: Actor,
  wanted: { from?: string; to?: string; policyVersion: number },
): Promise<void> {
  refuseIf(permissionRefusal(actor, "manage"));
  await db.transaction().execute(async (tx) => {
    await takeLock(tx, "policy");
    const { policy } = await readWorkspace(tx);
    if (policy.version !== wanted.policyVersion) {
      const message =
        "Somebody has changed the policy since you opened this page. Look at it again.";
      refuseIf(conflict("policy_changed", message, "policyVersion"));
    }
    const at = await clock.now(tx);
    const { from = "0000-01", to = monthOf(at, timeZone) } = wanted;
    if (from > to) {
      refuseIf(invalid("period_reversed", `The period starts in ${from}, after its end.`, "from"));
    }
    const data = { from, to, policyVersion: policy.version };
    await appendToJournal(tx, [
      { stream: streams.repricings, at, actorId: actor.id, type: "costs.repriced", data },
    ]);
  });
}
