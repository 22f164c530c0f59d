// Who is told which news, and under what headings.

import { may } from "../roles.ts";
import { counted } from "../text.ts";
import { formatInstant, type Instant } from "../time.ts";
import {
  aboutCases,
  type Bulletin,
  type BulletinEvent,
  casesIn,
  listOf,
  type Mention,
  type Outline,
  outlineOf,
  type QueuedCase,
  type Wording,
} from "./bulletin.ts";
import { type Addressee, actingAs, choicesOf } from "./choices.ts";
import type { News } from "./news.ts";
import { concerns } from "./notice.ts";
import { oneLine } from "./safe-text.ts";

/** An item with its case as that stands now. */
export type CurrentNews = News & { queued: QueuedCase };

/** Leaves out what was undone, put right or dealt with while the news was gathered. */
export function stillNews(news: News[], queue: QueuedCase[], now: Instant): CurrentNews[] {
  const byId = new Map(queue.map((queued) => [queued.id, queued]));
  return news.flatMap((item) => {
    const queued = byId.get(item.caseId);
    return queued && stillHolds(item, queued, now) ? { ...item, queued } : [];
  });
}

function stillHolds(item: News, { stage, ownerId, deadlines }: QueuedCase, now: Instant): boolean {
  switch (item.kind) {
    case "opened":
    case "worsened":
    case "quoted":
      return stage !== "done";
    case "assigned":
      return item.ownerId === ownerId;
    case "deadline": {
      const { key, kind, until } = item.deadline;
      const isAwaited = stage === "ready_to_propose" || stage === "awaiting_approval";
      const stands = kind === "quote" ? isAwaited : deadlines.some((each) => each.key === key);
      return stands && now < until;
    }
    default:
      return true;
  }
}

/** `peopleIds` tells what a colleague entered from what a program sent in. */
export function newsFor(reader: Addressee, news: CurrentNews[], peopleIds: Set<string>): Outline[] {
  const choices = choicesOf(reader);
  const selves = actingAs(reader);
  const isTheirId = (id: string | null) => selves.some((self) => self.id === id);
  const justAssigned = new Set(news.flatMap((it) => (it.kind === "assigned" ? it.caseId : [])));

  function isWanted(item: CurrentNews): boolean {
    const { ownerId } = item.queued;
    const isTheirs = isTheirId(ownerId);
    // What comes up on a case that nobody has taken is for the whole desk.
    const isAnybodys = ownerId === null && may(reader.role, "decide");
    switch (item.kind) {
      case "opened":
      case "worsened":
        return choices.cases === "all" || (choices.cases === "mine" && isTheirs);
      case "assigned":
        return choices.assignments && isTheirs;
      case "approved":
      case "denied":
        return choices.decisions && isTheirId(item.proposerId);
      case "stopped":
        return choices.bookings && (isTheirs || item.partyIds.some(isTheirId));
      case "quoted":
        return choices.replies && (isTheirs || (isAnybodys && !peopleIds.has(item.actorId)));
      case "replied": {
        const isAskerThere = item.askedById !== null && peopleIds.has(item.askedById);
        const hasAsked = isTheirId(item.askedById);
        return choices.replies && (isTheirs || hasAsked || (isAnybodys && !isAskerThere));
      }
      case "deadline":
        if (!choices.deadlines) return false;
        if (item.audience) return selves.some(concerns.bind(null, item.audience));
        // Whoever has just taken a case or been given it knows when its step is due.
        if (item.deadline.kind === "step") return isTheirs && !justAssigned.has(item.caseId);
        return isTheirs || isAnybodys;
    }
  }
  const wanted = news.filter((item) => item.actorId !== reader.id && isWanted(item));
  return outlinesOf(wanted, "person");
}

/** A step is its owner's affair, and a channel has an event of its own for an expiring quote. */
export function newsForChannels(news: CurrentNews[]): Outline[] {
  const isLeftOut = (item: News) =>
    item.kind === "deadline" && ["step", "quote"].includes(item.deadline.kind);
  return outlinesOf(
    news.filter((item) => !isLeftOut(item)),
    "channel",
  );
}

const eventOfKind: Record<News["kind"], BulletinEvent> = {
  deadline: "deadline.near",
  stopped: "approval.decided",
  approved: "approval.decided",
  denied: "approval.decided",
  replied: "reply.received",
  quoted: "reply.received",
  assigned: "case.assigned",
  opened: "case.at_risk",
  worsened: "case.at_risk",
};

/** The lists come in the order of `eventOfKind`, with what cannot wait first. */
function outlinesOf(news: CurrentNews[], to: "person" | "channel"): Outline[] {
  return [...new Set(Object.values(eventOfKind))].flatMap((event) => {
    const items = news.filter(({ kind }) => eventOfKind[kind] === event);
    if (items.length === 0) return [];
    const path = pathOf(event, to);
    const mentions = items.map((item) => mentionOf(item, to));
    return outlineOf({ event, heading: headingOf(event, items, to), mentions, path });
  });
}

/** A case whose card was decided, or that had a reply, may have left the open queue. */
function pathOf(event: BulletinEvent, to: "person" | "channel"): string {
  if (event === "case.assigned" && to === "person") return "/?view=mine";
  return event === "approval.decided" || event === "reply.received" ? "/?view=all" : "/";
}

function mentionOf(item: CurrentNews, to: "person" | "channel"): Mention {
  const { queued } = item;
  switch (item.kind) {
    case "assigned":
      return { queued, text: to === "channel" ? `To ${item.ownerName}` : undefined };
    case "approved":
    case "denied": {
      const verdict = `${item.kind === "approved" ? "Approved" : "Denied"} by ${item.decider}`;
      return { queued, text: item.reason ? `${verdict}: "${item.reason}"` : verdict };
    }
    case "stopped":
      return { queued, text: item.text };
    case "quoted":
      return { queued, text: `A quote from ${item.provider}` };
    case "replied":
      return { queued, text: item.text, sharedRequestId: item.sharedRequestId };
    case "deadline":
      return { queued, deadline: item.deadline };
    default:
      return { queued };
  }
}

function headingOf(event: BulletinEvent, items: CurrentNews[], to: "person" | "channel"): string {
  const count = (kind?: News["kind"]) =>
    casesIn(items.filter((item) => !kind || item.kind === kind)).length;
  const both = (...parts: (string | false)[]) => parts.filter(Boolean).join(" and ");
  const cases = counted(count(), "case");

  switch (event) {
    case "case.at_risk": {
      // A case that opened and then got worse is new.
      const [opened, worse] = [count("opened"), count() - count("opened")];
      return both(
        opened > 0 && counted(opened, "new case"),
        worse > 0 && `${counted(worse, "case")} got worse`,
      );
    }
    case "case.assigned":
      return `${cases} assigned${to === "person" ? " to you" : ""}`;
    case "approval.decided": {
      const verdicts = (["denied", "approved"] as const).map(
        (kind) => count(kind) > 0 && `${counted(count(kind), "card")} ${kind}`,
      );
      const stopped = count("stopped");
      return both(stopped > 0 && `${counted(stopped, "order")} stopped`, ...verdicts);
    }
    case "reply.received":
      return `${items.length > 1 ? "Quotes or replies" : "A quote or reply"} on ${cases}`;
    default:
      return `A deadline is near on ${cases}`;
  }
}

/** Slack cuts a heading at 150 characters. */
const vesselLengthMax = 40;
const headingsInTitleMax = 2;

/** Null where there is nothing to tell. */
export function bulletinOfNews(outlines: Outline[], wording: Wording): Bulletin | null {
  const [first] = outlines;
  if (!first) return null;
  const lists = outlines.map((outline) => listOf(outline, wording));
  const cases = casesIn(outlines.flatMap(({ mentions }) => mentions));

  const headings = outlines.slice(0, headingsInTitleMax).map(({ heading }) => heading);
  if (outlines.length > headingsInTitleMax) headings.push("and more");
  const [onlyUrl, ...otherUrls] = new Set(lists.flatMap(({ lines }) => lines.map((it) => it.url)));
  const link =
    onlyUrl && otherUrls.length === 0
      ? { label: cases.length === 1 ? "Open the case" : "Open the cases", url: onlyUrl }
      : { label: "Open the queue", url: "/" };

  return {
    event: first.event,
    events: outlines.map(({ event }) => event),
    title: `${headings.map(continuing).join(", ")}${scopeOf(cases)}`,
    summary: `As things stood at ${formatInstant(wording.now, wording.zone)}.`,
    lists,
    link,
    ...aboutCases(outlines, wording),
  };
}

function continuing(heading: string, place: number): string {
  return place === 0 ? heading : heading.charAt(0).toLowerCase() + heading.slice(1);
}

/** Names the one case, or the one vessel, that it is all about. */
function scopeOf([first, ...others]: QueuedCase[]): string {
  if (!first) return "";
  if (others.length === 0) return `: ${first.id}`;
  if (!first.incident || others.some(({ incident }) => incident !== first.incident)) return "";
  return `: ${[...oneLine(first.incident)].slice(0, vesselLengthMax).join("")}`;
}
