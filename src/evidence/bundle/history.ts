import type { Booking } from "../../domain/booking/booking.ts";
import type { EntryData, JournaledCase } from "../../domain/case/entries.ts";
import type { Shipment } from "../../domain/case/shipment.ts";
import type { Option } from "../../domain/decision/option.ts";
import type { Policy } from "../../domain/decision/policy.ts";
import type { Proposal } from "../../domain/decision/proposal.ts";
import { foldShipment } from "../../domain/facts/fold.ts";
import { logOf } from "../../domain/facts/statement.ts";
import { type JournalEntry, streams } from "../../domain/journal.ts";
import { upsert } from "../../domain/lists.ts";
import type { Actor } from "../../domain/roles.ts";
import { dataOf, shipmentCarriedBy } from "../first-format/entries.ts";
import { readable } from "./disclosed.ts";
import type { Audit, Proven } from "./format.ts";

// A case, replayed from its entries. Only the records that they carry are read, never their types,
// so an entry of a kind that is unknown here passes through and changes nothing.

export interface Records {
  /** The shipment is folded only on request, since most entries do not need it. */
  shipment(): Shipment | undefined;
  case: JournaledCase | undefined;
  options: Option[];
  proposals: Proposal[];
  bookings: Booking[];
}

export interface Step<Data extends object = EntryData> {
  entry: JournalEntry<Data>;
  index: number;
}

export interface History {
  steps: (Step & { before: Records })[];
  /** The records as the last entry left them. */
  records: Records;
  policies: Step<{ policy: Policy }>[];
  roles: Step<{ user: Actor & { disabled: boolean } }>[];
}

export function historyOf(audit: Pick<Audit, "entries" | "facts" | "context">): History {
  let records: Records = {
    shipment: () => undefined,
    case: undefined,
    options: [],
    proposals: [],
    bookings: [],
  };
  const facts = (audit.facts ?? []).map(readable);
  const steps = audit.entries.map(stepOf).map(({ entry, index }) => {
    const before = records;
    const data = dataOf(entry);
    const shipment = shipmentAt(entry, facts) ?? before.shipment;
    records = { ...after(before, data), shipment };
    // A case's entry is written after its transaction's facts, so it rests on the revision it names.
    const restsOn = data.revision === undefined ? before : { ...before, shipment };
    return { entry: { ...entry, data }, index, before: restsOn };
  });
  return {
    steps,
    records,
    policies: carrying(audit.context, [streams.policy, streams.restated], "policy"),
    roles: carrying(audit.context, [streams.access], "user"),
  };
}

function stepOf(proven: Proven): Step<object> {
  return { entry: readable(proven), index: proven.index };
}

function shipmentAt(entry: JournalEntry, facts: JournalEntry[]): Records["shipment"] | undefined {
  const whole = shipmentCarriedBy(entry);
  if (whole) return () => whole;
  const { revision } = dataOf(entry);
  return revision === undefined ? undefined : () => foldedUpTo(revision, facts);
}

function foldedUpTo(revision: number, facts: JournalEntry[]): Shipment | undefined {
  const changes = facts.flatMap((entry) => dataOf(entry).facts ?? []);
  const reference = facts[0]?.stream.slice(streams.shipment("").length);
  const log = logOf(changes.filter((change) => change.revision <= revision));
  return reference === undefined ? undefined : foldShipment(reference, log);
}

function after(records: Records, data: EntryData): Omit<Records, "shipment"> {
  return {
    case: data.case ?? records.case,
    options: upsert(records.options, data.option),
    proposals: upsert(records.proposals, data.proposal),
    bookings: upsert(records.bookings, data.booking),
  };
}

function carrying<Data extends object>(context: Proven[], names: string[], record: keyof Data) {
  const steps = context
    .filter(({ entry }) => names.includes(entry.stream) && record in entry.data)
    .map(stepOf);
  return steps.toSorted((a, b) => a.index - b.index) as Step<Data>[];
}

export function gapEntriesIn({ context }: Pick<Audit, "context">): JournalEntry[] {
  return context.filter(({ entry }) => entry.stream === streams.gaps).map(readable);
}

/** The proposal that an entry carries, if the entry is the first to show it in this state. */
export function newProposalIn(step: History["steps"][number], state: "presented" | "approved") {
  const { proposal } = step.entry.data;
  const earlier = step.before.proposals.find(({ id }) => id === proposal?.id);
  if (state === "presented") return earlier ? undefined : proposal;
  return proposal?.status === "approved" && earlier?.status !== "approved" ? proposal : undefined;
}
