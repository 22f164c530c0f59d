import type { AgentNote } from "../agent/run.ts";
import type { Booking } from "../booking/booking.ts";
import type { Attachment } from "../decision/attachment.ts";
import type { Option } from "../decision/option.ts";
import type { Proposal } from "../decision/proposal.ts";
import type { Situation } from "../decision/situation.ts";
import { upsert } from "../lists.ts";
import type { Case } from "./case.ts";
import type { Evidence } from "./evidence.ts";
import type { Recovery } from "./risk.ts";
import type { Shipment } from "./shipment.ts";

/** A shipment with all that hangs on it. It is locked, read and changed as one. */
export interface ShipmentFile {
  shipment: Shipment;
  cases: Case[];
  options: Option[];
  bookings: Booking[];
}

export type ChangeType =
  | `shipment.${"recorded" | "revised" | "reported" | "tracked" | "ended" | "accepted"}`
  | `case.${"opened" | "updated" | "noted" | "assigned" | "snoozed" | "commented"}`
  | `option.${"added" | "attached"}`
  | `proposal.${"presented" | "challenged" | "denied" | "approved"}`
  | `agent.${"started" | "asked_again" | "filed"}`
  | `${"booking" | "cancellation"}.${string}`;

/** What a journal entry on a shipment or a case holds: each record whole, as the change left it. */
export interface ChangeData {
  shipment?: Shipment;
  case?: Case;
  option?: Option;
  attachment?: Attachment;
  proposal?: Proposal;
  booking?: Booking;
  agent?: AgentNote;
  evidence?: Evidence[];
  /** What a decision relied on beyond this stream's records, so that an auditor can redo it. */
  reliedOn?: Pick<Situation, "case" | "commitments" | "connectors"> & {
    recoveries: Recovery[];
    rules: string;
  };
}

/**
 * The only way that a record is written is inside one of these, so no change can miss the journal.
 * It goes on its own record's case, failing that on the open case, failing that on the shipment.
 */
export interface Change extends ChangeData {
  type: ChangeType;
}

export function applyChange(file: ShipmentFile, change: ChangeData): ShipmentFile {
  return {
    shipment: change.shipment ?? file.shipment,
    cases: upsert(file.cases, change.case),
    options: upsert(file.options, change.option),
    bookings: upsert(file.bookings, change.booking),
  };
}

export function caseIdOf(change: ChangeData): string | undefined {
  return (
    change.case?.id ??
    change.option?.caseId ??
    change.attachment?.caseId ??
    change.proposal?.action.caseId ??
    change.booking?.caseId ??
    change.agent?.caseId
  );
}

export function openCaseOf(file: Pick<ShipmentFile, "cases">): Case | undefined {
  return file.cases.find(({ status }) => status !== "closed");
}
