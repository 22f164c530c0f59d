import { isUndone } from "../../domain/case/shipment.ts";
import type { ShipmentRecord } from "../../domain/case/shipment-record.ts";
import {
  billsIn,
  type CheckedBill,
  checkBill,
  disputeOf,
  type ShipmentHistory,
  withdrawnAmong,
} from "../../domain/container-invoices/bills.ts";
import { type Dispute, statusOf } from "../../domain/container-invoices/dispute.ts";
import { type ContainerInvoice, numbersOn } from "../../domain/container-invoices/filing.ts";
import { amountToDispute, digestOfEvidence } from "../../domain/container-invoices/papers.ts";
import { indexFacts } from "../../domain/facts/fact-index.ts";
import { everyContainer } from "../../domain/free-time/container.ts";
import { sharesOf } from "../../domain/free-time/sharing.ts";
import { found } from "../../domain/refusal.ts";
import { readFactLogs } from "../../store/desk/facts.ts";
import { readShipmentRecords } from "../../store/desk/shipment-records.ts";
import { readTariffs } from "../../store/desk/tariffs.ts";
import { invoicesOnShipments } from "../../store/finance/invoices.ts";
import { eventsOn } from "../../store/tracking/events.ts";
import { readShipmentContext, type ShipmentContext } from "../context.ts";
import { referencesSharing } from "../free-time/container-terms.ts";
import type { CaseServices } from "../services.ts";

type DisputeOnCase = Dispute & { caseId: string };

export function disputesIn({ cases }: ShipmentRecord): DisputeOnCase[] {
  return cases.flatMap(({ id, disputes = [] }) => disputes.map((it) => ({ ...it, caseId: id })));
}

/** A check is never stored, so it follows every corrected date and tariff. */
export async function readCheckedBills({ db, record, policy }: ShipmentContext) {
  const { shipment } = record;
  const invoices = await invoicesOnShipments(db, [shipment.reference]);
  const { bills, otherCredits } = billsIn(invoices, disputesIn(record));
  if (bills.length === 0) return { bills: [], otherCredits, invoices };

  const sharing = await referencesSharing(db, sharesOf(shipment));
  const near = sharing.filter((reference) => reference !== shipment.reference);
  const neighbours = [...(await readShipmentRecords(db, near)).values()];
  const references = [shipment.reference, ...near];
  const logs = await readFactLogs(db, references);
  const events = await eventsOn(db, references);
  const all = [...invoices, ...(await invoicesOnShipments(db, near))];
  const historyOf = ({ shipment: it }: ShipmentRecord): ShipmentHistory => ({
    shipment: it,
    index: indexFacts(logs.get(it.reference)?.statements ?? []),
    events: (events.get(it.reference) ?? []).flatMap(({ event, bookingId }) =>
      bookingId ? [] : event,
    ),
    invoices: all.filter(({ shipmentReference }) => shipmentReference === it.reference),
  });

  const { tariffs } = await readTariffs(db);
  const surroundings = {
    own: historyOf(record),
    others: neighbours.map(historyOf),
    tariffs,
    exchange: policy,
  };
  return { bills: bills.map((bill) => checkBill(bill, surroundings)), otherCredits, invoices };
}

export async function viewContainerBills(services: CaseServices, reference: string) {
  const open = await readShipmentContext(services, { kind: "shipment", id: reference });
  const { shipment } = open.record;
  const { bills, otherCredits, invoices } = await readCheckedBills(open);
  found(isUndone(shipment) && invoices.length === 0 ? null : shipment, "shipment", reference);

  return {
    containers: numbersOn(shipment),
    invoices: bills.toReversed().map((bill) => billView(bill, disputesIn(open.record))),
    otherCredits: otherCredits.map(entryView),
    withdrawn: withdrawnAmong(invoices).map(entryView),
  };
}

function entryView({ charge, trail = [], ...invoice }: ContainerInvoice) {
  const { container, kind, lines, hold = null } = charge;
  return {
    ...invoice,
    container: container === everyContainer ? null : container,
    kind,
    lines,
    hold,
    trail,
  };
}

function billView(bill: CheckedBill, disputes: DisputeOnCase[]) {
  const [{ id, number, provider, issuedOn }] = bill.entries;
  const { billed, credited, workedOut, difference, underHold } = bill;
  const dispute = disputeOf(bill, disputes);
  return {
    ...{ id, number, provider, issuedOn, billed, credited, workedOut, difference, underHold },
    fileName: bill.file?.fileName ?? null,
    disputable: {
      withHoldDays: amountToDispute(bill, true),
      withoutHoldDays: amountToDispute(bill, false),
    },
    charges: bill.checked.map(({ invoice, findings, working, workedOut }) => ({
      ...entryView(invoice),
      ...{ findings, working, workedOut },
    })),
    credits: bill.credits.map(entryView),
    dispute: dispute
      ? {
          ...dispute,
          status: statusOf(dispute),
          promised: dispute.outcome?.promised ?? null,
          isOutdated: dispute.digest !== digestOfEvidence(bill, dispute),
        }
      : null,
  };
}
