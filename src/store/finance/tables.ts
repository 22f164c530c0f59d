import type { Generated, GeneratedAlways } from "kysely";
import type { ExceptionKind } from "../../domain/case/shipment.ts";
import type { CostNote } from "../../domain/costs/notes.ts";
import type { Invoicing } from "../../domain/finance/account.ts";
import type { CustomerShare } from "../../domain/finance/attribution.ts";
import type { Invoice } from "../../domain/finance/invoice.ts";

export interface FinanceTables {
  promises: {
    shipment_reference: string;
    month: string;
    mode: string | null;
    carrier: string | null;
    origin: string | null;
    destination: string | null;
    lines: number;
    days_late: number | null;
    due_at: Date | null;
  };
  recoveries: {
    booking_id: string;
    sort_key: string;
    month: string;
    /** The cause and the loss avoided are as they stood on approval. */
    cause: ExceptionKind;
    loss_avoided_minor: number | null;
    provider: string;
    customers: CustomerShare[];
    spent_minor: number;
    held_minor: number;
    invoicing: Invoicing;
    difference_minor: number;
    /** The booking was entered by mistake, so no report lists it. */
    is_withdrawn: boolean;
    /** The row's sums follow the rules of an earlier release. */
    is_stale: boolean;
    is_booked: boolean;
    is_expected_late: boolean;
    /** Null until the booking's goods are delivered. */
    promise_kept: boolean | null;
    words: string;
  };
  cost_notes: { shipment_reference: string; number: GeneratedAlways<number>; record: CostNote };
  booking_references: {
    key: string;
    booking_id: string;
    /** Unmatched invoices have not been tried against this reference yet. */
    is_new: Generated<boolean>;
  };
  invoices: {
    id: GeneratedAlways<string>;
    status: GeneratedAlways<Invoice["status"]>;
    booking_id: GeneratedAlways<string | null>;
    shipment_reference: GeneratedAlways<string | null>;
    identity: string;
    reference_key: string;
    sort_key: string;
    words: string;
    record: Invoice;
  };
}
