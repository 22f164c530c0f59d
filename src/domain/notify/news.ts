// News is what may happen to many cases at once. It is gathered, and told in one message.

import { ordersOf } from "../booking/booking.ts";
import { type Case, isWorse } from "../case/case.ts";
import type { Change, ShipmentRecord } from "../case/shipment-record.ts";
import type { Reply } from "../mail/reply.ts";
import type { AnyRfq } from "../mail/shared-rfq.ts";
import { minuteMs } from "../time.ts";
import type { ShipmentChange } from "./announce.ts";
import type { NearDeadline } from "./deadlines.ts";
import type { Audience } from "./notice.ts";

/** News goes once none has come for `quietMs`, or when the oldest has waited its longest. */
export const gathering = {
  quietMs: 2 * minuteMs,
  longestMs: 10 * minuteMs,
  /** An import that is running is waited for, so that it is not told in halves. */
  longestInImportMs: 30 * minuteMs,
};

export type NewsItem = { caseId: string } & (
  | { kind: "opened" | "worsened" }
  | { kind: "assigned"; ownerId: string; ownerName: string }
  | { kind: "approved" | "denied"; proposerId: string; decider: string; reason: string | null }
  | { kind: "stopped"; text: string; partyIds: string[] }
  | { kind: "quoted"; provider: string }
  | { kind: "replied"; text: string; askedById: string | null; sharedRequestId: string | null }
  | { kind: "deadline"; deadline: NearDeadline; audience?: Audience }
);

/** An item with the id of whoever brought it about. */
export type News = NewsItem & { actorId: string };

export function newsOf({ before, changes, after }: ShipmentChange): NewsItem[] {
  // What an earlier release stored is not news, though today's rules may read it differently.
  if (changes.some(({ type }) => type === "shipment.upgraded")) return [];
  const earlier = (id: string) => before.cases.find((each) => each.id === id);
  return [
    ...after.cases.flatMap((now) => troubleOn(earlier(now.id), now, after.shipment.timeZone)),
    ...changes.flatMap(newsOfChange),
    ...stoppedOrders(before, after),
  ];
}

/** Those who proposed and approved an order take it as sent, until they hear otherwise. */
function stoppedOrders(before: ShipmentRecord, after: ShipmentRecord): NewsItem[] {
  const refusedIn = ({ bookings }: ShipmentRecord) =>
    ordersOf(bookings).filter(({ status }) => status === "refused");
  const known = new Set(refusedIn(before).map(({ id }) => id));
  return refusedIn(after)
    .filter(({ id }) => !known.has(id))
    .map(({ action, authorization: { proposer, approver } }) => {
      const what = action.kind === "cancel" ? "cancellation" : "order";
      return {
        kind: "stopped",
        caseId: action.caseId,
        text: `The approved ${what} with ${action.provider} was stopped, and nothing was sent`,
        partyIds: [proposer.id, approver.id],
      };
    });
}

function troubleOn(before: Case | undefined, after: Case, zone: string): NewsItem[] {
  if (after.status === "closed" || before?.version === after.version) return [];
  if (!before) return [{ kind: "opened", caseId: after.id }];
  return isWorse(before, after, zone) ? [{ kind: "worsened", caseId: after.id }] : [];
}

function newsOfChange({ type, case: changed, proposal, option }: Change): NewsItem[] {
  if (type === "case.assigned" && changed?.owner) {
    const { id: ownerId, name: ownerName } = changed.owner;
    return [{ kind: "assigned", caseId: changed.id, ownerId, ownerName }];
  }
  if ((type === "proposal.approved" || type === "proposal.denied") && proposal?.decided) {
    const { action, proposed, decided } = proposal;
    return [
      {
        kind: type === "proposal.approved" ? "approved" : "denied",
        caseId: action.caseId,
        proposerId: proposed.by.id,
        decider: decided.by.name,
        reason: decided.reason,
      },
    ];
  }
  // A quote by mail was told when its reply came, and a part is of a quote that is there already.
  if (type === "option.added" && option && !option.byMail && !option.partOf) {
    return [{ kind: "quoted", caseId: option.caseId, provider: option.provider }];
  }
  return [];
}

/** It names the sender as we know them, and has none of their own words. */
export function newsOfReply(reply: Reply, rfq: AnyRfq | undefined): NewsItem[] {
  if (reply.kind === "automatic" && !reply.needsPerson) return [];
  const sender = rfq?.forwarder.name ?? (reply.party ? `the ${reply.party}` : "somebody");
  const text = {
    quote: `A quote from ${sender}`,
    decline: `A refusal from ${sender}`,
    bounce: `The message to ${sender} came back undelivered`,
    automatic: `A reply from ${sender}`,
    other: `A reply from ${sender}`,
  }[reply.kind];

  const shared = rfq?.caseId === null ? rfq : null;
  const about = { text, askedById: rfq?.asked.by.id ?? null, sharedRequestId: shared?.id ?? null };
  const caseIds = reply.caseId ? [reply.caseId] : (shared?.caseIds ?? []);
  return caseIds.map((caseId) => ({ kind: "replied", caseId, ...about }));
}
