import type { Booking } from "../../domain/booking/booking.ts";
import type { Order } from "../../domain/booking/order.ts";
import type { Case } from "../../domain/case/case.ts";
import type { ChangeData } from "../../domain/case/file.ts";
import type { Shipment } from "../../domain/case/shipment.ts";
import type { Option } from "../../domain/decision/option.ts";
import type { Policy } from "../../domain/decision/policy.ts";
import type { Proposal } from "../../domain/decision/proposal.ts";
import { type JournalEntry, streams } from "../../domain/journal.ts";
import { upsert } from "../../domain/lists.ts";
import type { Actor } from "../../domain/roles.ts";
import type { Audit, Proven } from "./format.ts";

// A case, replayed from its entries. Only the records that they carry are read, never their types,
// so an entry of a kind that is unknown here passes through and changes nothing.

export interface Records {
  shipment: Shipment | undefined;
  case: Case | undefined;
  options: Option[];
  proposals: Proposal[];
  bookings: Booking[];
}

export interface Step<Data extends object = ChangeData> {
  entry: JournalEntry<Data>;
  index: number;
}

export interface History {
  steps: (Step & { before: Records })[];
  /** As the last entry left them. */
  records: Records;
  policies: Step<{ policy: Policy }>[];
  roles: Step<{ user: Actor & { disabled: boolean } }>[];
}

export function historyOf(audit: Pick<Audit, "entries" | "context">): History {
  let records: Records = {
    shipment: undefined,
    case: undefined,
    options: [],
    proposals: [],
    bookings: [],
  };
  const steps = audit.entries.map(({ entry, index }: Step) => {
    const before = records;
    records = after(before, entry.data);
    return { entry, index, before };
  });
  return {
    steps,
    records,
    policies: carrying(audit.context, streams.policy, "policy"),
    roles: carrying(audit.context, streams.access, "user"),
  };
}

function after(records: Records, data: ChangeData): Records {
  return {
    shipment: data.shipment ?? records.shipment,
    case: data.case ?? records.case,
    options: upsert(records.options, data.option),
    proposals: upsert(records.proposals, data.proposal),
    bookings: upsert(records.bookings, data.booking),
  };
}

function carrying<Data extends object>(context: Proven[], stream: string, record: keyof Data) {
  const steps = context.filter(({ entry }) => entry.stream === stream && record in entry.data);
  return steps.toSorted((a, b) => a.index - b.index) as Step[] as Step<Data>[];
}

export function ordersOf(bookings: Booking[]): Order[] {
  return bookings.flatMap((booking) => [booking, ...booking.cancellations]);
}

/** The proposal that an entry carries, if the entry is the first to show it in this state. */
export function newProposalIn(step: History["steps"][number], state: "presented" | "approved") {
  const { proposal } = step.entry.data;
  const earlier = step.before.proposals.find(({ id }) => id === proposal?.id);
  if (state === "presented") return earlier ? undefined : proposal;
  return proposal?.status === "approved" && earlier?.status !== "approved" ? proposal : undefined;
}
