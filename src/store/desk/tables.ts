import type { GeneratedAlways } from "kysely";
import type { Booking } from "../../domain/booking/booking.ts";
import type { Case } from "../../domain/case/case.ts";
import type { Shipment } from "../../domain/case/shipment.ts";
import type { Option } from "../../domain/decision/option.ts";
import type { Policy } from "../../domain/decision/policy.ts";
import type { Proposal } from "../../domain/decision/proposal.ts";

type Text = GeneratedAlways<string>;

export interface DeskTables {
  workspace: { installation_id: Text; sending_paused: boolean };
  policies: { version: GeneratedAlways<number>; record: Policy };
  shipments: {
    reference: Text;
    listed_in: GeneratedAlways<string | null>;
    is_under_way: boolean;
    missed_promise: boolean;
    review_at: Date | null;
    record: Shipment;
  };
  cases: {
    id: Text;
    shipment_reference: Text;
    status: GeneratedAlways<Case["status"]>;
    needs_attention: boolean;
    queue_key: string;
    record: Case;
  };
  options: { id: Text; case_id: Text; position: GeneratedAlways<number>; record: Option };
  proposals: {
    id: Text;
    case_id: Text;
    status: GeneratedAlways<Proposal["status"]>;
    position: GeneratedAlways<number>;
    record: Proposal;
  };
  bookings: {
    id: Text;
    shipment_reference: Text;
    case_id: Text;
    status: GeneratedAlways<Booking["status"]>;
    spend_month: Text;
    spend_minor: number;
    is_unsettled: boolean;
    due_at: Date | null;
    position: GeneratedAlways<number>;
    record: Booking;
  };
}
