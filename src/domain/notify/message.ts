import { mismatchWording, unknownCauseWording } from "../booking/wording.ts";
import type { Brief } from "../decision/brief.ts";
import { formatMoney } from "../money.ts";
import type { PlanBrief } from "../plan/brief.ts";
import type { Actor } from "../roles.ts";
import { counted } from "../text.ts";
import { formatInstant, type Instant } from "../time.ts";
import { type Bulletin, isBulletin, type Link, type MessageList } from "./bulletin.ts";
import { cardFacts, planFacts } from "./card-facts.ts";
import type { Notice } from "./notice.ts";
import { oneLine } from "./safe-text.ts";

/** The same words for every channel. Typed text is never in a label, and channels escape the rest. */
export interface Message {
  /** The id is the same on every attempt, so that a receiver can drop a repeat. */
  id: string;
  at: Instant;
  title: string;
  summary: string;
  facts: Fact[];
  /** The ids, which come after the link. */
  details?: Fact[];
  lists?: MessageList[];
  /** The link opens a page that needs sign-in, and following it changes nothing. */
  link: Link;
  /** Where messages like it are switched off. */
  switchOff?: Link;
  /** The notice is null for a test message and for a password link. */
  notice: Notice | Bulletin | null;
  isOutdated: boolean;
}

interface Fact {
  label: string;
  value: string;
}

interface Sending {
  id: string;
  publicUrl: string;
  /** What has happened since, if the notice no longer holds. */
  overtaken: string | null;
  /** Of the card that it asks a decision on. */
  brief?: Brief;
  /** Of the plan that it asks a decision on. */
  planBrief?: PlanBrief;
  /** The colleagues for whom its reader gets it. */
  standsInFor?: Actor[];
}

export function messageOf(notice: Notice, sending: Sending): Message {
  const { id, publicUrl, overtaken, brief, standsInFor = [] } = sending;
  const wording = wordingOf(notice);
  const { past } = wording;
  const title = wording.title + forWhom(brief);
  const away = standsInFor.map(({ name }) => oneLine(name)).join(" and ");
  const summary = sentences(wording.summary, away && `You are standing in for ${away}.`);
  const subject = notice.plan ? `plan ${notice.plan.id}` : notice.caseId;
  return {
    id,
    at: notice.at,
    title: overtaken ? `Out of date: an earlier notice on ${subject}` : title,
    summary: overtaken ? `${overtaken} At ${formatInstant(notice.at)}, ${past}.` : summary,
    ...factsAndDetails(notice, sending),
    link: linkOf(notice, publicUrl, overtaken !== null),
    notice,
    isOutdated: overtaken !== null,
  };
}

/** Slack cuts a heading at 150 characters. */
const customerLengthMax = 40;

function forWhom(brief: Brief | undefined): string {
  const [first, ...others] = brief?.customers ?? [];
  if (!first) return "";
  if (others.length > 0) return ` for ${counted(others.length + 1, "customer")}`;
  return ` for ${[...oneLine(first)].slice(0, customerLengthMax).join("")}`;
}

function linkOf(notice: Notice, publicUrl: string, isOutdated: boolean): Message["link"] {
  if (notice.plan) return { label: "Open the plan", url: `${publicUrl}/plans/${notice.plan.id}` };
  const cardId = "proposalId" in notice && !isOutdated ? notice.proposalId : null;
  const label = notice.terms.carriage ? "Open the card" : "Open the cancellation";
  return cardId
    ? { label, url: `${publicUrl}/proposals/${cardId}` }
    : { label: "Open the case", url: `${publicUrl}/cases/${notice.caseId}` };
}

export function messageOfBulletin(bulletin: Bulletin, id: string, publicUrl: string): Message {
  const { at, title, summary, lists, link } = bulletin;
  const whole = <Path extends Link>(path: Path) => ({ ...path, url: publicUrl + path.url });
  return {
    ...{ id, at, title, summary },
    facts: [],
    lists: lists.map(({ heading, lines }) => ({ heading, lines: lines.map(whole) })),
    link: whole(link),
    notice: bulletin,
    isOutdated: false,
  };
}

/** A channel's notice of a card or a booking has no such link, and is as receivers know it. */
export function switchOffFor(
  notice: Notice | Bulletin,
  reader: Actor | undefined,
  publicUrl: string,
): Link | undefined {
  if (reader) {
    return {
      label: "Choose what you are e-mailed about",
      url: `${publicUrl}/account#notifications`,
    };
  }
  if (!isBulletin(notice)) return undefined;
  return { label: "An admin can switch this off", url: `${publicUrl}/settings#notifications` };
}

export function testMessage(id: string, publicUrl: string, sender: string, at: Instant): Message {
  return {
    id,
    at,
    title: "A test from Exception Commander",
    summary: "This channel works. There is nothing to do.",
    facts: [{ label: "Sent by", value: oneLine(sender) }],
    link: { label: "Open the queue", url: `${publicUrl}/` },
    notice: null,
    isOutdated: false,
  };
}

export function titleOf(notice: Notice): string {
  return wordingOf(notice).title;
}

function wordingOf(notice: Notice): { title: string; summary: string; past: string } {
  const { caseId, terms, plan } = notice;
  const subject = plan
    ? `${formatMoney(plan.total)} on plan ${plan.id}`
    : `${formatMoney(terms.cost)} on ${caseId}`;
  const whose = plan ? "Its first quote" : "Its quote";
  switch (notice.event) {
    case "approval.needed": {
      const { waitingSince, needsManager } = notice;
      const heading = waitingSince ? "Still waiting for approval" : "Approval needed";
      const what = terms.carriage ? "card" : "cancellation";
      return {
        title: `${heading}: ${terms.carriage ? subject : `a cancellation on ${caseId}`}`,
        summary: sentences(
          `A ${plan ? "rescue plan" : what} is waiting for ${needsManager ? "a manager's" : "a"} decision.`,
          waitingSince &&
            `Nobody has decided since ${formatInstant(waitingSince)}, so it has come to you as deputy.`,
          notice.quoteExpiresAt && `${whose} expires at ${formatInstant(notice.quoteExpiresAt)}.`,
          terms.carriage
            ? "Nothing goes to the carrier until it is approved there."
            : "The booking stands until cancelling it is approved there.",
        ),
        past: `${plan?.id ?? `a ${what}`} needed approval`,
      };
    }
    case "quote.expiring":
      return {
        title: `Quote about to expire: ${subject}`,
        summary: sentences(
          notice.proposalId
            ? `${plan?.id ?? notice.optionId} is waiting for approval.`
            : `${notice.optionId} is the recommended option.`,
          `${whose} expires at ${formatInstant(notice.quoteExpiresAt)}.`,
          notice.isExpiryAssumed && "The quote gave no expiry, so that is the policy's default.",
        ),
        past: `the quote for ${notice.optionId} was about to expire`,
      };
    case "booking.unknown":
      return {
        title: `Booking unknown: ${subject}`,
        summary: sentences(
          `${notice.bookingId} may or may not be booked.`,
          notice.cause && unknownCauseWording[notice.cause],
          "Do not book it another way. The case says what to ask the carrier.",
        ),
        past: `it was not known whether ${notice.bookingId} was booked`,
      };
    case "booking.mismatch":
      return {
        title: `Booking mismatch: ${notice.bookingId} needs a manager`,
        summary: sentences(
          notice.cause && mismatchWording[notice.cause],
          "Nothing else can be booked for this shipment until a manager settles it.",
        ),
        past: `${notice.bookingId} had a mismatch to settle`,
      };
    case "booking.booked":
      if (notice.missesPromise) {
        return {
          title: `Booked, but too late: ${subject}`,
          summary:
            `${notice.bookingId} is booked, and lands after the promise of ` +
            `${notice.missesPromise.replace("T", " ")}. The goods are at risk again.`,
          past: `${notice.bookingId} was booked`,
        };
      }
      return {
        title: `${plan ? "Being booked" : "Booked"}: ${subject}`,
        summary: plan
          ? "Its first booking has its receipt. The plan shows how each of the others stands."
          : `${notice.bookingId} is booked, and has its receipt.`,
        past: `${notice.bookingId} was booked`,
      };
    case "cancellation.unknown":
      return {
        title: `Cancellation unknown: ${subject}`,
        summary: sentences(
          `${notice.bookingId} may or may not be cancelled.`,
          notice.cause && unknownCauseWording[notice.cause],
          "The case says what to ask the carrier.",
        ),
        past: `it was not known whether ${notice.bookingId} was cancelled`,
      };
  }
}

function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

type Values = Record<string, string | false | null | undefined>;

function factsAndDetails(notice: Notice, { brief, planBrief }: Sending) {
  const { plan, terms } = notice;
  if (plan && planBrief) {
    const details = { "Proposed by": "proposedBy" in notice && notice.proposedBy, Plan: plan.id };
    return { facts: listed(planFacts(planBrief, plan.total)), details: listed(details) };
  }
  if (!brief) return { facts: listed(factsOf(notice)) };
  return { facts: listed(cardFacts(brief, terms)), details: listed(cardDetails(notice)) };
}

function cardDetails(notice: Notice): Values {
  const card = notice.event === "approval.needed" ? notice : null;
  return {
    "Proposed by": card?.proposedBy,
    Shipment: notice.shipmentReference,
    Case: notice.caseId,
    Card: card?.proposalId,
  };
}

function factsOf(notice: Notice): Values {
  const { provider, cost, carriage } = notice.terms;
  const { plan } = notice;
  const ofCase = {
    Case: notice.caseId,
    Shipment: notice.shipmentReference,
    Provider: provider,
    Carries: carriage && `${counted(carriage.units, "unit")} by ${carriage.mode}`,
    ETA: carriage?.eta?.replace("T", " "),
    // In a mismatch, the carrier's own figure may be the very thing that differs.
    [notice.event === "booking.mismatch" ? "Quoted cost" : "Cost"]: formatMoney(cost),
    "Their price":
      notice.event === "booking.mismatch" && notice.theirCost && formatMoney(notice.theirCost),
  };
  return {
    ...(plan ? { Plan: plan.id, Total: formatMoney(plan.total) } : ofCase),
    "Proposed by": notice.event === "approval.needed" && notice.proposedBy,
    "Booking reference": !plan && notice.event === "booking.booked" && notice.bookingReference,
  };
}

function listed(values: Values): Fact[] {
  return Object.entries(values).flatMap(([label, value]) =>
    value ? [{ label, value: oneLine(value) }] : [],
  );
}
