import type { Shipment } from "../case/shipment.ts";
import type { FactIndex } from "../facts/fact-index.ts";
import { containerProvenance, type Provenance } from "../facts/provenance.ts";
import { isOnSamePaper, mayShareIssuer } from "../finance/invoice.ts";
import { referenceKey } from "../finance/references.ts";
import { tariffFor } from "../free-time/choose-tariff.ts";
import { daysOf } from "../free-time/clocks.ts";
import type { Container } from "../free-time/container.ts";
import { sharerFinder, sharesOf } from "../free-time/sharing.ts";
import type { Tariff } from "../free-time/tariff.ts";
import { portNameOf } from "../free-time/terms.ts";
import { compareText, sum } from "../lists.ts";
import type { Exchange, Money } from "../money.ts";
import { isSameCarrier } from "../names.ts";
import type { ReceivedEvent } from "../tracking/received-event.ts";
import { chargeKeyOf } from "./billed.ts";
import { type Check, checkCharge } from "./check.ts";
import { type Dispute, isDisputedBy } from "./dispute.ts";
import { type ContainerInvoice, containerBilled, isStanding } from "./filing.ts";
import { type CarrierHold, carrierHoldsOn } from "./holds.ts";

// The store keeps a record for each container and charge. A bill is the paper that they came on.

export interface ContainerBill {
  entries: [ContainerInvoice, ...ContainerInvoice[]];
  credits: ContainerInvoice[];
}

function oldestFirst(a: ContainerInvoice, b: ContainerInvoice): number {
  const keyOf = ({ issuedOn, importedAt, number, charge }: ContainerInvoice) =>
    [issuedOn ?? importedAt.slice(0, 10), importedAt, number, chargeKeyOf(charge)].join(" ");
  return compareText(keyOf(a), keyOf(b));
}

const isCredit = ({ amount }: ContainerInvoice) => amount.minor < 0;

/** Oldest first, and the credit notes that are for none of them or for a withdrawn one. */
export function billsIn(invoices: ContainerInvoice[], disputes: Dispute[] = []) {
  const standing = invoices.filter(isStanding);
  const bills = billsOf(standing);
  const counted = invoicesThatCount(invoices);
  const otherCredits: ContainerInvoice[] = [];
  for (const credit of standing.filter(isCredit).sort(oldestFirst)) {
    const bill = counted.includes(credit) ? billCredited(credit, bills, disputes) : undefined;
    (bill?.credits ?? otherCredits).push(credit);
  }
  return { bills, otherCredits };
}

function billsOf(invoices: ContainerInvoice[]): ContainerBill[] {
  const bills: ContainerBill[] = [];
  for (const invoice of invoices.filter((it) => !isCredit(it)).sort(oldestFirst)) {
    const bill = bills.find(({ entries: [first] }) => isOnSamePaper(first, invoice));
    if (bill) bill.entries.push(invoice);
    else bills.push({ entries: [invoice], credits: [] });
  }
  return bills;
}

/** A corrected invoice is not among them, since it lives on in its correction. */
export function withdrawnAmong(invoices: ContainerInvoice[]): ContainerInvoice[] {
  const replaced = invoices.flatMap(({ replaces = [] }) => replaces);
  return invoices.filter((it) => !isStanding(it) && !replaced.includes(it.id));
}

/** A withdrawn invoice takes its credit notes with it, or they would lower the cost of another. */
export function invoicesThatCount(invoices: ContainerInvoice[]): ContainerInvoice[] {
  const standing = invoices.filter(isStanding);
  const withdrawn = billsOf(withdrawnAmong(invoices));
  const bills = [...billsOf(standing), ...withdrawn];

  function isForWithdrawn(credit: ContainerInvoice): boolean {
    const { cited } = billsFitting(credit, bills);
    if (cited) return withdrawn.includes(cited);
    // One that cites nothing and came later may have that amount by chance.
    const stillStood = withdrawn.filter(
      ({ entries: [{ decided }] }) => decided && credit.importedAt <= decided.at,
    );
    return billsFitting(credit, stillStood).cancelled !== undefined;
  }
  return standing.filter((it) => !(isCredit(it) && isForWithdrawn(it)));
}

/** The one that it cites, else for that charge the one in dispute, the one that it cancels, or the last. */
function billCredited(credit: ContainerInvoice, bills: ContainerBill[], disputes: Dispute[]) {
  const { cited, alike, cancelled } = billsFitting(credit, bills);
  return cited ?? alike.findLast((bill) => disputeOf(bill, disputes)) ?? cancelled ?? alike.at(-1);
}

/** Its issuer's bills: the one that it cites, those for its charge, and the one of its very amount. */
function billsFitting(credit: ContainerInvoice, bills: ContainerBill[]) {
  const theirs = bills.filter(
    ({ entries: [first] }) =>
      mayShareIssuer(first, credit) && first.amount.currency === credit.amount.currency,
  );
  const numbers = [credit.reference ?? "", credit.number].map(referenceKey);
  const alike = theirs.filter(({ entries }) =>
    entries.some(({ charge }) => chargeKeyOf(charge) === chargeKeyOf(credit.charge)),
  );
  return {
    cited: theirs.find(({ entries: [first] }) => numbers.includes(referenceKey(first.number))),
    alike,
    cancelled: alike.find((bill) => billedOn(bill).minor === -credit.amount.minor),
  };
}

export function disputeOf<Known extends Dispute>({ entries }: ContainerBill, disputes: Known[]) {
  return disputes.findLast((dispute) => entries.some((entry) => isDisputedBy(dispute, entry)));
}

function inCurrencyOf({ entries: [first] }: ContainerBill, minors: number[]): Money {
  return { currency: first.amount.currency, minor: sum(minors) };
}

function billedOn(bill: ContainerBill): Money {
  return inCurrencyOf(
    bill,
    bill.entries.map(({ amount }) => amount.minor),
  );
}

export function creditedOn(bill: ContainerBill): Money {
  return inCurrencyOf(
    bill,
    bill.credits.map(({ amount }) => -amount.minor),
  );
}

/** A shipment with all that a check reads of it. */
export interface ShipmentHistory {
  shipment: Shipment;
  index: FactIndex;
  events: ReceivedEvent[];
  invoices: ContainerInvoice[];
}

export interface Surroundings {
  own: ShipmentHistory;
  /** The shipments that may share a container with it. */
  others: ShipmentHistory[];
  tariffs: Tariff[];
  exchange: Exchange;
}

/** A check, with what it rests on. */
export interface CheckedEntry extends Check {
  invoice: ContainerInvoice;
  container: Container | undefined;
  sources: Provenance[];
  holds: CarrierHold[];
}

export type CheckedBill = ReturnType<typeof checkBill>;

export function checkBill(bill: ContainerBill, surroundings: Surroundings) {
  const checked = bill.entries.map((invoice) => checkEntry(invoice, surroundings));
  const total = (minors: number[]) => inCurrencyOf(bill, minors);
  const differences = checked.flatMap(({ difference }) => difference?.minor ?? []);
  const isWhole = differences.length === checked.length;
  const billed = billedOn(bill);
  const underHold = total(checked.map(({ underHold }) => underHold?.minor ?? 0));
  return {
    ...bill,
    checked,
    billed,
    credited: creditedOn(bill),
    file: bill.entries.findLast(({ file }) => file)?.file ?? null,
    workedOut: isWhole ? total([billed.minor - sum(differences)]) : null,
    /** Of the entries that could be worked out. */
    difference: differences.length > 0 ? total(differences) : null,
    underHold: underHold.minor > 0 ? underHold : null,
  };
}

function checkEntry(invoice: ContainerInvoice, surroundings: Surroundings): CheckedEntry {
  const { tariffs, exchange } = surroundings;
  const { inIt, bearer, known } = loadOf(invoice, surroundings);
  const { shipment, index, events } = bearer;
  const tariff = known && tariffOfIssuer(invoice, known, shipment, tariffs);
  const container = known && { ...known, terms: { ...known.terms, tariff } };
  const otherCarrier = tariff ? undefined : known?.terms.tariff?.carrier;

  const reported = known ? carrierHoldsOn(known, shipment, index, events) : [];
  const { hold } = invoice.charge;
  const reportedAt = invoice.trail?.at(-1)?.at ?? invoice.importedAt;
  const entered = hold
    ? [{ ...hold, source: { kind: "person" as const, name: "" }, reportedAt }]
    : [];
  const holds = [...reported, ...entered];

  const earlier = earlierThan(
    invoice,
    inIt.flatMap(({ invoices }) => invoices),
  );
  const sources = containerProvenance(index, { ...shipment, containers: known ? [known] : [] });
  const check = checkCharge({ invoice, container, otherCarrier, earlier, holds, exchange });
  return { ...check, invoice, container, sources, holds };
}

/** The shipments in the container that is billed, and the one of them that knows most about it. */
function loadOf({ charge }: ContainerInvoice, { own, others }: Surroundings) {
  const container = containerBilled(own.shipment.containers, charge.container);
  if (!container) return { inIt: [own], bearer: own, known: undefined };

  const share = { shipment: own.shipment, container };
  const sharers = sharerFinder(
    [share],
    others.flatMap(({ shipment }) => sharesOf(shipment)),
  )(share);
  const bearing =
    (container.terms.shared && sharers.find((it) => !it.container.terms.shared)) || share;
  return {
    inIt: [own, ...others.filter(({ shipment }) => sharers.some((it) => it.shipment === shipment))],
    bearer: others.find(({ shipment }) => shipment === bearing.shipment) ?? own,
    known: bearing.container,
  };
}

/** Another carrier's rates prove nothing against this one, and must not be shown to it. */
function tariffOfIssuer(
  { provider, importedAt }: ContainerInvoice,
  container: Container,
  shipment: Shipment,
  tariffs: Tariff[],
): Tariff | undefined {
  const { tariff } = container.terms;
  if (!provider || (tariff?.carrier && isSameCarrier(provider, tariff.carrier))) return tariff;
  const { discharged, pickedUp, lastFree } = daysOf(container);
  const theirs = tariffFor(tariffs, {
    carriers: [
      provider,
      ...tariffs.flatMap(({ carrier }) =>
        carrier && isSameCarrier(provider, carrier) ? carrier : [],
      ),
    ],
    port: portNameOf(container, shipment),
    day: discharged ?? pickedUp ?? lastFree ?? importedAt.slice(0, 10),
  });
  return theirs?.carrier || !tariff?.carrier ? theirs : undefined;
}

/** An invoice or a charge that was credited in full, to be issued again, bills no day. */
export function earlierThan(
  invoice: ContainerInvoice,
  onLoad: ContainerInvoice[],
): ContainerInvoice[] {
  return billsIn(onLoad)
    .bills.filter((bill) => creditedOn(bill).minor < billedOn(bill).minor)
    .flatMap(({ entries, credits }) => entries.filter((entry) => !isCancelledBy(credits, entry)))
    .filter((other) => chargeKeyOf(other.charge) === chargeKeyOf(invoice.charge))
    .filter((other) => oldestFirst(other, invoice) < 0);
}

function isCancelledBy(credits: ContainerInvoice[], { charge, amount }: ContainerInvoice): boolean {
  const own = credits.filter((credit) => chargeKeyOf(credit.charge) === chargeKeyOf(charge));
  return sum(own.map((credit) => -credit.amount.minor)) === amount.minor;
}
