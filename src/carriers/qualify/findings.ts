import type { ConnectorCapabilities } from "../../domain/booking/capabilities.ts";
import type { NoReplyCause } from "../../domain/booking/connector.ts";
import { resendWindowMs } from "../../domain/booking/dispatch.ts";
import { type Instant, msBetween, plusMs, secondMs } from "../../domain/time.ts";
import {
  type Attempt,
  bookingsMadeBy,
  isAccepted,
  isAnswered,
  type Look,
  liveIn,
  type Probe,
  type Trial,
} from "./trial.ts";

// "Broken" needs a contradiction and "held" needs the thing seen. Silence is neither.

export interface Finding {
  claim: "deduplication" | "lookup" | "settling_time" | "deadline";
  verdict: "held" | "broken" | "not_shown" | "not_declared";
  detail: string;
}

type Judgement = Omit<Finding, "claim">;

const held = (detail: string): Judgement => ({ verdict: "held", detail });
const broken = (detail: string): Judgement => ({ verdict: "broken", detail });
const notShown = (detail: string): Judgement => ({ verdict: "not_shown", detail });
const notDeclared = (detail: string): Judgement => ({ verdict: "not_declared", detail });

export function findingsOf(trial: Trial, declares: ConnectorCapabilities): Finding[] {
  return [
    { claim: "deduplication", ...deduplication(trial, declares) },
    { claim: "lookup", ...lookup(trial, declares) },
    { claim: "settling_time", ...settlingTime(trial, declares) },
    { claim: "deadline", ...deadline(trial) },
  ];
}

function deduplication({ timely, stranger }: Trial, declares: ConnectorCapabilities): Judgement {
  if (declares.deduplicatesForSeconds === 0) return notDeclared("Nothing will ever be resent.");
  const accepted = timely.attempts.filter(isAccepted);
  if (accepted.length === 0) return notShown(whyNotAccepted(timely));

  const [sentAt = ""] = timely.attempts.map(({ startedAt }) => startedAt).sort();
  const forgottenAt = plusMs(sentAt, declares.deduplicatesForSeconds * secondMs);
  if (timely.attempts.some(({ endedAt }) => endedAt > forgottenAt)) {
    return notShown("A repeat was answered only after the declared time had run out.");
  }

  const looks = listsOthers(stranger) ? [] : timely.looks;
  const listed = looks.map((look) => liveIn(look).length);
  const made = Math.max(bookingsMadeBy({ ...timely, looks }).length, ...listed);
  if (made > 1) return broken(`One reference made ${made} bookings.`);
  if (timely.attempts.some(({ heard }) => heard.kind === "declined")) {
    return broken(
      "One request was both accepted and declined. A repeat must get the first answer.",
    );
  }

  const last = timely.attempts.at(-1) as Attempt;
  if (accepted.length < 2 || !isAccepted(last)) return notShown(`A repeat ${outcomeOf(last)}.`);
  const isNamed = accepted.every(({ heard }) => heard.kind === "done");
  if (!isNamed && !settledLooks(looks, last.endedAt, declares).some((look) => liveIn(look)[0])) {
    return notShown("Pending replies name no booking, and no settled look-up could count them.");
  }

  const windowMs = resendWindowMs(declares);
  // The window is counted from just before the first attempt, hence the second of slack.
  if (msBetween(sentAt, last.startedAt) < windowMs - secondMs) {
    const needed = `Resends go on for ${inSeconds(windowMs)}, which is longer than the trial waited.`;
    return notShown(`Immediate repeats made one booking. ${needed}`);
  }
  const span = inSeconds(msBetween(sentAt, last.startedAt));
  return held(`${accepted.length} copies of one request, over ${span}, made one booking.`);
}

function lookup({ timely, stranger }: Trial, declares: ConnectorCapabilities): Judgement {
  if (!declares.lookup) return notDeclared("A person will have to settle every unknown booking.");
  if (!stranger) return notShown(whyNotAccepted(timely));
  if (listsOthers(stranger)) return broken("It lists bookings for a reference never sent.");

  const [first] = timely.attempts.filter(isAccepted);
  if (!first) return notShown(whyNotAccepted(timely));
  if (stranger.heard.kind === "no_answer") {
    const { cause } = stranger.heard;
    const detail = `A look-up of a reference never sent ${silences[cause]}.`;
    const isWrongAnswer = cause === "unexpected_status" || cause === "unreadable_reply";
    return isWrongAnswer
      ? broken(`${detail} It must get 200 and an empty list.`)
      : notShown(detail);
  }

  const listed = timely.looks.flatMap(liveIn);
  if (listed.length === 0) {
    const isOverdue = settledLooks(timely.looks, first.endedAt, declares).length > 0;
    if (isOverdue) return broken("It accepted a request and did not list it in time.");
    return notShown("The accepted request was not seen listed while the trial waited.");
  }
  const confirmed = bookingsMadeBy({ ...timely, looks: [] });
  const booked = listed.filter(({ status }) => status === "booked");
  const isSameBooking = booked.some((it) => confirmed.includes(it.bookingReference ?? ""));
  if (confirmed.length > 0 && booked.length > 0 && !isSameBooking) {
    return broken("It lists another booking than the one that its reply confirmed.");
  }
  return held("It lists the accepted request, and nothing for a reference never sent.");
}

function settlingTime(trial: Trial, declares: ConnectorCapabilities): Judgement {
  const { timely, stranger } = trial;
  if (!declares.lookup || declares.settlesWithinSeconds === null) {
    return notDeclared("An empty look-up will never count as proof.");
  }
  const [first] = timely.attempts.filter(isAccepted);
  if (!first) return notShown(whyNotAccepted(timely));
  if (listsOthers(stranger)) return notShown("Its look-up cannot be relied on.");

  const after = (moment: Instant) => inSeconds(msBetween(first.endedAt, moment));
  const settled = settledLooks(timely.looks, first.endedAt, declares);
  const empty = settled.findLast((look) => liveIn(look).length === 0);
  if (empty) {
    const detail = `An accepted request was not listed ${after(empty.startedAt)} later.`;
    return broken(`${detail} That would be taken for proof that it was never booked.`);
  }

  const listing = timely.looks.find((look) => liveIn(look).length > 0);
  if (!listing || settled.length === 0) {
    const declared = inSeconds(declares.settlesWithinSeconds * secondMs);
    return notShown(`No look-up was answered after the declared ${declared}.`);
  }
  // Found only well after the declared time, with no answer in between, it may have come late.
  const dueAt = plusMs(first.endedAt, declares.settlesWithinSeconds * secondMs);
  if (listing.startedAt > plusMs(dueAt, 3 * declares.timeoutMs)) {
    return notShown(`It was first seen listed after ${after(listing.startedAt)}.`);
  }
  return held(`It was listed within ${after(listing.endedAt)}, and still was once settled.`);
}

function deadline({ overdue, timely, stranger }: Trial): Judgement {
  const attempt = overdue.attempts[0] as Attempt;
  const request = `A request ${inSeconds(msBetween(overdue.notAfter, attempt.startedAt))} overdue`;
  if (isAccepted(attempt)) return broken(`${request} was accepted.`);

  const looks = listsOthers(stranger) ? [] : overdue.looks;
  if (looks.some((look) => liveIn(look).length > 0)) {
    return broken(`${request} ${outcomeOf(attempt)}, and is listed as a booking.`);
  }
  // A bridge that turns everything down shows nothing about its deadlines.
  if (!timely.attempts.some(isAccepted)) return notShown(whyNotAccepted(timely));
  if (attempt.heard.kind === "declined") return held(`${request} was declined.`);
  return notShown(`${request} ${outcomeOf(attempt)}. It should get 422 and "declined".`);
}

/** A look-up that lists other references' bookings cannot count any one reference's. */
function listsOthers(stranger: Look | null): boolean {
  return stranger !== null && liveIn(stranger).length > 0;
}

/** The answered look-ups that began once the carrier had had its declared time. */
function settledLooks(
  looks: Look[],
  since: Instant,
  { settlesWithinSeconds }: ConnectorCapabilities,
) {
  if (settlesWithinSeconds === null) return [];
  const settledAt = plusMs(since, settlesWithinSeconds * secondMs);
  return looks.filter((look) => isAnswered(look) && look.startedAt >= settledAt);
}

const silences: Record<NoReplyCause | "unreachable" | "unauthorized", string> = {
  unauthorized: "a refusal of the credentials",
  unreachable: "made no connection",
  timeout: "timed out",
  connection_lost: "lost its connection",
  unexpected_status: "got an HTTP status outside the protocol",
  unreadable_reply: "got a body outside the protocol",
};

function outcomeOf({ heard }: Attempt): string {
  if (heard.kind === "not_sent") return silences.unreachable;
  if (heard.kind === "unknown") return silences[heard.cause];
  if (heard.kind !== "declined") return "was accepted, alone among its copies";
  return heard.reason ? `was declined: ${JSON.stringify(heard.reason.untrusted)}` : "was declined";
}

function whyNotAccepted({ attempts }: Probe): string {
  return `The ordinary request ${outcomeOf(attempts.at(-1) as Attempt)}.`;
}

function inSeconds(ms: number): string {
  return `${(Math.ceil(ms / 100) / 10).toLocaleString("en")} s`;
}
