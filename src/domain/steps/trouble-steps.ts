import { landingOf, withoutDroppedLegs } from "../booking/booking.ts";
import { type HoldDetails, type HoldNeed, holdNeeds, namesOfMissing } from "../case/hold.ts";
import {
  type ExceptionKind,
  holdKinds,
  type OpenException,
  stopsTheGoods,
} from "../case/shipment.ts";
import type { HoldKind } from "../free-time/container.ts";
import { exceptionFor } from "../free-time/container.ts";
import { compareText } from "../lists.ts";
import { endOf, type Instant, laterOf, statedTime } from "../time.ts";
import { contactsAbout, stepOfEnquiry } from "./enquiry.ts";
import { promiseStake } from "./stake.ts";
import type { Step, StepInputs } from "./step.ts";

// The steps that each kind of exception calls for, before any thought of buying transport.

type Inputs = Pick<StepInputs, "case" | "shipment" | "bookings" | "mail">;

const beganAt = ({ since, reportedAt }: OpenException): Instant => since ?? reportedAt;
const inWords = new Intl.ListFormat("en-GB");

/** The standing exceptions of these kinds, on the shipment or on a booked leg, oldest first. */
export function troublesOf(kinds: ExceptionKind[], inputs: Omit<Inputs, "mail">): OpenException[] {
  const { case: current, shipment, bookings } = inputs;
  if (current.status === "closed") return [];
  return withoutDroppedLegs(shipment.exceptions, bookings)
    .filter(({ kind }) => kinds.includes(kind) && current.risk.exceptions.includes(kind))
    .sort((a, b) => compareText(beganAt(a), beganAt(b)));
}

export function isHeld(inputs: Omit<Inputs, "mail">): boolean {
  return troublesOf(holdKinds, inputs).length > 0;
}

export interface Hold extends Omit<HoldDetails, "enteredAt"> {
  kind: ExceptionKind;
  bookingId: string | null;
  since: Instant;
  /** Who said what is missing, if anybody has. */
  source: "person" | "report" | null;
}

const needsOfTerminalHolds: Partial<Record<HoldKind, HoldNeed>> = {
  agriculture: "inspection",
  inspection: "inspection",
  freight: "payment",
  terminal_fee: "payment",
};

/** The hold to work on, with what it waits for: as a person entered it, else as it was reported. */
export function holdOn(inputs: Inputs): Hold | null {
  const holds = troublesOf(holdKinds, inputs);
  const [first] = holds;
  if (!first) return null;

  const { kind, bookingId } = first;
  const since = beganAt(first);
  const entered = inputs.case.hold;
  if (entered && entered.enteredAt >= since) {
    const { missing, other, party } = entered;
    const source = namesOfMissing(entered).length > 0 ? "person" : null;
    return { kind, bookingId, since, missing, other, party, source };
  }

  const same = holds.filter((hold) => hold.kind === kind && hold.bookingId === bookingId);
  const onContainers = (inputs.shipment.containers ?? [])
    .flatMap((container) => container.holds ?? [])
    .filter((hold) => !bookingId && exceptionFor(hold) === kind)
    .flatMap((hold) => needsOfTerminalHolds[hold] ?? []);
  const need = same.findLast(({ waitsFor }) => waitsFor)?.waitsFor ?? onContainers[0];
  const usual = kind === "customs_hold" ? "broker" : "carrier";
  const asked = contactsAbout("hold", since, inputs).at(-1)?.party;
  const party = asked ?? (need ? holdNeeds[need].party : usual);
  const known = need ? { missing: [need], source: "report" as const } : {};
  return { kind, bookingId, since, party, missing: [], other: null, source: null, ...known };
}

export function releaseHeldGoods(inputs: StepInputs): Step | null {
  const hold = holdOn(inputs);
  if (!hold) return null;
  const { kind, bookingId, party } = hold;
  // Replacements that are on their way release nothing, but a person may have accepted the hold.
  const isAccepted = inputs.shipment.acceptance?.exceptions.some(
    (seen) => seen.kind === kind && seen.bookingId === bookingId,
  );
  if (isAccepted && inputs.case.status === "resolved") return null;

  const step = stepOfEnquiry(
    {
      letter: { purpose: "hold", party, bookingId: bookingId ?? undefined },
      since: hold.since,
      detail: describeHold(hold),
      stake: promiseStake(inputs),
      ask: { kind: "ask_about_hold", title: `Ask the ${party} ${questionOn(hold)}` },
      chaseAfterHours: 4,
      onceAnswered: { kind: "record_release", title: "Record that it is released" },
      news: { clears: { kind, bookingId } },
    },
    inputs,
  );
  // A hold that began weeks before we heard of it is still news.
  return step && { ...step, since: laterOf(step.since, inputs.case.openedAt) };
}

function questionOn(hold: Hold): string {
  const { missing, other } = hold;
  if (missing.length === 0) return other ? "about what is missing" : "what is missing";
  const areDocuments = missing.every((need) => holdNeeds[need].isDocument);
  const names = inWords.format(missing.map((need) => holdNeeds[need].name));
  return `${areDocuments ? "for" : "about"} the ${names}`;
}

function describeHold(hold: Hold): string {
  const goods = hold.bookingId ? "The recovery leg is held" : "Held";
  const held =
    hold.kind === "customs_hold"
      ? `${goods} by customs.`
      : `${goods} by the carrier or the terminal.`;
  if (!hold.source) return `${held} Nobody has said what is missing.`;
  const says = hold.source === "report" ? "Reported as waiting for" : "Missing";
  return `${held} ${says}: ${inWords.format(namesOfMissing(hold))}.`;
}

const recordEta = { kind: "record_eta", title: "Record the new ETA" } as const;

function arrangeNewDelivery(inputs: StepInputs): Step | null {
  const failure = troublesOf(["delivery_failed"], inputs).find(
    ({ awaitsEta, bookingId }) => awaitsEta || bookingId,
  );
  if (!failure || inputs.case.status !== "detected") return null;

  const { kind, bookingId, isReturn } = failure;
  return stepOfEnquiry(
    {
      letter: { purpose: "new_delivery", party: "carrier", bookingId: bookingId ?? undefined },
      since: failure.reportedAt,
      detail: isReturn ? "The goods are going back to their sender." : "A delivery failed.",
      stake: promiseStake(inputs),
      ask: { kind: "arrange_delivery", title: "Arrange a new delivery with the carrier" },
      chaseAfterHours: 4,
      onceAnswered: { ...recordEta, title: "Record the new delivery date" },
      // No ETA ends these by itself.
      news: { clears: isReturn || bookingId ? { kind, bookingId } : null },
    },
    inputs,
  );
}

/** The rolled or cancelled departure that no other has replaced yet. */
export function missedSailing(inputs: StepInputs): OpenException | undefined {
  return troublesOf(["rollover", "cancelled"], inputs).find(
    ({ kind, awaitsEta, bookingId }) => !bookingId && (awaitsEta || kind === "cancelled"),
  );
}

function askForNextSailing(inputs: StepInputs): Step | null {
  const trouble = missedSailing(inputs);
  if (!trouble || inputs.case.status !== "detected") return null;

  const isCancelled = trouble.kind === "cancelled";
  const next = departureNameOf(inputs.shipment.mode);
  return stepOfEnquiry(
    {
      letter: { purpose: "next_sailing", party: "carrier" },
      since: trouble.reportedAt,
      detail: isCancelled ? `The ${next} was cancelled.` : "It was rolled, and has no new ETA.",
      stake: promiseStake(inputs),
      ask: { kind: "ask_next_sailing", title: `Ask the carrier for the next ${next}` },
      chaseAfterHours: 24,
      onceAnswered: recordEta,
      news: { clears: isCancelled ? { kind: "cancelled", bookingId: null } : null },
    },
    inputs,
  );
}

export function departureNameOf(mode = "sea"): string {
  if (/\b(sea|ocean|fcl|lcl)\b/i.test(mode)) return "sailing";
  return /\bair/i.test(mode) ? "flight" : "departure";
}

/** Most recoveries are not tracked, so one that is overdue has usually come. */
function confirmRecoveryArrived(inputs: StepInputs): Step | null {
  const { case: current, shipment, bookings, now } = inputs;
  if (current.status !== "detected" || !current.risk.overdue) return null;

  for (const booking of bookings) {
    const { id, action } = booking;
    const leg = shipment.legs.find(({ bookingId }) => bookingId === id);
    const eta = statedTime(landingOf(booking, shipment.legs) ?? "");
    const landed = eta && endOf(eta, shipment.timeZone);
    const isAccountedFor =
      leg?.deliveredAt ||
      shipment.exceptions.some(({ bookingId }) => bookingId === id) ||
      shipment.lines.some(({ deliveredAt, partDelivered }) => deliveredAt ?? partDelivered);
    if (!landed || landed > now || isAccountedFor) continue;

    const ask = {
      kind: "record_delivery",
      title: "Record the delivery, or ask where it is",
    } as const;
    return stepOfEnquiry(
      {
        letter: { purpose: "whereabouts", party: "carrier", bookingId: id },
        since: laterOf(landed, firstPromiseEnd(inputs) ?? landed),
        detail: `${action.provider} should have delivered by now.`,
        ask,
        chaseAfterHours: 24,
        onceAnswered: ask,
      },
      inputs,
    );
  }
  return null;
}

function firstPromiseEnd({ case: { risk }, shipment }: StepInputs): Instant | undefined {
  const promise = risk.exposures[0]?.promisedBy;
  return promise && endOf(promise, shipment.timeZone);
}

function askWhereItIs(inputs: StepInputs): Step | null {
  const { case: current, shipment, now } = inputs;
  const { eta, exceptions } = current.risk;
  const etaEnd = eta ? endOf(eta, shipment.timeZone) : undefined;
  const isKnown = (etaEnd && etaEnd > now) || exceptions.some(stopsTheGoods);
  if (current.status !== "detected" || isKnown) return null;

  const promiseEnd = firstPromiseEnd(inputs);
  const hasPassed = promiseEnd !== undefined && promiseEnd <= now;
  const voidings = shipment.exceptions.filter(({ awaitsEta }) => awaitsEta);
  const causes = [etaEnd, hasPassed && promiseEnd, ...voidings.map((it) => it.reportedAt)];
  const times = causes.filter((at) => typeof at === "string");
  const state = eta ? "Its ETA has passed" : "It has no ETA";
  return stepOfEnquiry(
    {
      letter: { purpose: "whereabouts", party: "carrier" },
      since: times.sort().at(-1) ?? current.openedAt,
      detail: hasPassed ? `${state}, and the promise was missed.` : `${state}.`,
      stake: promiseStake(inputs),
      ask: { kind: "ask_whereabouts", title: "Ask the carrier where it is" },
      chaseAfterHours: 24,
      onceAnswered: { ...recordEta, title: "Record the new ETA, or the delivery" },
      news: { clears: null },
    },
    inputs,
  );
}

/** The one thing that has to be found out before anybody can say what the goods need. */
export function findOutFirst(inputs: StepInputs): Step | null {
  return (
    arrangeNewDelivery(inputs) ??
    askForNextSailing(inputs) ??
    confirmRecoveryArrived(inputs) ??
    askWhereItIs(inputs)
  );
}
