import { canonicalJson, sha256Hex } from "../canonical.ts";
import type { Source } from "../case/shipment.ts";
import { daysOf, deadlineOf } from "../free-time/clocks.ts";
import { type ContainerDate, containerDates } from "../free-time/container.ts";
import type { ChargeKind, Rates, Tariff, TierCharge } from "../free-time/tariff.ts";
import { sum } from "../lists.ts";
import { dayOf, oneLine, timeOf } from "../mail/wording.ts";
import { formatMoney, type Money } from "../money.ts";
import { isSameCarrier } from "../names.ts";
import { counted } from "../text.ts";
import { type BilledLine, chargeName } from "./billed.ts";
import type { CheckedBill, CheckedEntry } from "./bills.ts";
import { daysInWords } from "./check.ts";

// What a dispute shows the carrier. It is built from the invoice, the container's dates and the
// tariff alone: a feed's name, a place or a person's reason may name a customer or another carrier.

export interface Demand {
  amount: Money;
  asksForHoldDays: boolean;
}

export interface EvidenceTable {
  title: string;
  head?: string[];
  rows: string[][];
  /** The tables that follow are about the same charge, up to the next such one. */
  opensCharge?: true;
}

/** What the check gives grounds for. */
export function amountToDispute(
  { billed, difference, underHold }: CheckedBill,
  withHoldDays: boolean,
): Money {
  const minor = (difference?.minor ?? 0) + (withHoldDays ? (underHold?.minor ?? 0) : 0);
  return { ...billed, minor: Math.min(billed.minor, Math.max(0, minor)) };
}

function objectionsTo({ findings }: CheckedEntry, { asksForHoldDays }: Demand): string[] {
  return findings.flatMap(({ verdict, text }) => {
    if (verdict === "hold" && asksForHoldDays)
      return `${oneLine(text)} We ask you to waive those days.`;
    return verdict === "differs" ? oneLine(text) : [];
  });
}

const tierInWords = ({ days, from, to, rate, amount }: TierCharge) =>
  `${daysInWords(days, from, to)} at ${formatMoney(rate)} is ${formatMoney(amount)}`;

/** A letter stays readable, and the evidence has every container. */
const chargesInLetterMax = 6;

export function groundsOf(bill: CheckedBill, demand: Demand): string {
  const { checked } = bill;
  const disputed = checked.filter((entry) => objectionsTo(entry, demand).length > 0);
  const paragraphs = disputed.slice(0, chargesInLetterMax).map((entry) => {
    const { invoice, working, workedOut } = entry;
    return [
      `${chargeName(invoice.charge)}, billed at ${formatMoney(invoice.amount)}:`,
      ...objectionsTo(entry, demand)
        .slice(0, 8)
        .map((text) => `- ${text}`),
      ...(workedOut
        ? [`By the tariff, we work out ${formatMoney(workedOut)}${working.length > 0 ? ":" : "."}`]
        : []),
      ...working.map((tier) => `- ${tierInWords(tier)}`),
    ].join("\n");
  });
  const more = disputed.length - paragraphs.length;
  const rest =
    more > 0 ? [`The attached sheet has ${counted(more, "more charge")} that we dispute.`] : [];
  return [...paragraphs, ...rest, ...nettingOn(bill, demand)].join("\n\n");
}

/** Without this sentence, the amount in dispute would not be the sum of the objections. */
function nettingOn(bill: CheckedBill, { amount, asksForHoldDays }: Demand): string[] {
  const { checked, billed } = bill;
  const minor = -sum(checked.map(({ difference }) => Math.min(0, difference?.minor ?? 0)));
  const isNetted =
    checked.length > 1 && amount.minor === amountToDispute(bill, asksForHoldDays).minor;
  if (minor <= 0 || !isNetted) return [];
  const less = formatMoney({ ...billed, minor });
  return [`Other charges on this invoice are ${less} below the tariff, and we have deducted that.`];
}

export function evidenceOf(bill: CheckedBill, demand: Demand): EvidenceTable[] {
  const [{ number, provider, issuedOn }] = bill.entries;
  const invoice = {
    title: `Dispute of invoice ${number}`,
    rows: labelled({
      "Billed by": provider,
      "Invoice date": issuedOn && dayOf({ iso: issuedOn }),
      Billed: formatMoney(bill.billed),
      "By the tariff": bill.workedOut && formatMoney(bill.workedOut),
      "In dispute": formatMoney(demand.amount),
    }),
  };
  const charges = {
    title: "By container and charge",
    head: ["Charge", "Billed", "By the tariff", "Difference"],
    rows: bill.checked.length > 1 ? bill.checked.map(chargeRow) : [],
  };
  const tables = [invoice, charges, ...bill.checked.flatMap((entry) => tablesOn(entry, demand))];
  return tables.filter(({ rows }) => rows.length > 0);
}

export function digestOfEvidence(bill: CheckedBill, demand: Demand): string {
  return sha256Hex(canonicalJson([evidenceOf(bill, demand), bill.file?.sha256 ?? null]));
}

function labelled(values: Record<string, string | null | undefined>): string[][] {
  return Object.entries(values).flatMap(([label, value]) => (value ? [[label, value]] : []));
}

function chargeRow({ invoice, workedOut, difference }: CheckedEntry): string[] {
  const amounts = [invoice.amount, workedOut, difference];
  return [
    chargeName(invoice.charge),
    ...amounts.map((it) => (it ? formatMoney(it) : "Not checked")),
  ];
}

function tablesOn(entry: CheckedEntry, demand: Demand): EvidenceTable[] {
  const { invoice, container, working } = entry;
  const { kind, lines } = invoice.charge;
  const name = chargeName(invoice.charge);
  const tariff = container?.terms.tariff;
  return [
    {
      title: `${name}: as billed`,
      head: ["From", "To", "Days", "Amount"],
      rows: lines.map(lineRow),
      opensCharge: true,
    },
    { title: "What does not agree", rows: objectionsTo(entry, demand).map((text) => [text]) },
    {
      title: "Dates, as days at the port",
      head: ["Event", "Date", "Source", "Reported"],
      rows: [...dateRows(entry), ...(demand.asksForHoldDays ? holdRows(entry) : [])],
    },
    { title: "Tariff used", rows: tariff && kind !== "combined" ? tariffRows(tariff, kind) : [] },
    {
      title: "Our working",
      head: ["Days", "Rate a day", "Amount"],
      rows: workingRows(working),
    },
  ];
}

function workingRows(working: TierCharge[]): string[][] {
  const rows = working.map(({ days, from, to, rate, amount }) => [
    daysInWords(days, from, to),
    formatMoney(rate),
    formatMoney(amount),
  ]);
  const [first, second] = working;
  if (!first || !second) return rows;
  const minor = sum(working.map(({ amount }) => amount.minor));
  return [...rows, ["Total", "", formatMoney({ ...first.amount, minor })]];
}

function lineRow({ from, to, days, amount }: BilledLine): string[] {
  const dates = [from, to].map((iso) => (iso ? dayOf({ iso }) : "Not stated"));
  return [...dates, days ? String(days) : "Not stated", formatMoney(amount)];
}

const dateNames: Record<ContainerDate, string> = {
  dischargedAt: "Discharged",
  lastFreeDay: "Last free day",
  pickedUpAt: "Picked up",
  returnBy: "Last free day to return it",
  returnedAt: "Returned empty",
};

function dateRows({ invoice, container, sources }: CheckedEntry): string[][] {
  if (!container) return [];
  const { zone } = container.terms;
  const { kind } = invoice.charge;
  const stated = containerDates.flatMap((field) => {
    const known = sources.find((it) => it.field === field);
    if (!known?.value) return [];
    const source = sourceInWords(known.source, invoice.provider);
    return [[dateNames[field], dayOf({ iso: known.value }), source, timeOf(known.at, zone)]];
  });

  const deadline = kind === "combined" ? null : deadlineOf(container, kind);
  const start = kind === "demurrage" ? "discharge" : "pick-up";
  const workedOut = deadline?.workedOut && [
    `Last free day of ${kind}`,
    dayOf({ iso: deadline.lastFreeDay }),
    `The tariff's free days after the ${start}`,
  ];
  const left = !container.pickedUpAt && daysOf(container).leftBy;
  const leftRow = left && [
    "Had left the port by",
    dayOf({ iso: left }),
    "A later move, or the delivery",
  ];
  return [...stated, ...[workedOut, leftRow].flatMap((row) => (row ? [row] : []))];
}

function holdRows({ invoice, container, holds }: CheckedEntry): string[][] {
  return holds.flatMap(({ from, liftedOn, source, reportedAt }) => {
    if (!liftedOn || !container) return [];
    const span = `${dayOf({ iso: from })}, lifted on ${dayOf({ iso: liftedOn })}`;
    const reported = timeOf(reportedAt, container.terms.zone);
    return [["The carrier's own hold", span, sourceInWords(source, invoice.provider), reported]];
  });
}

function sourceInWords({ kind, name }: Pick<Source, "kind" | "name">, provider: string | null) {
  if (kind === "person") return "Entered by our staff";
  if (kind !== "carrier") return "Our shipment records";
  if (/^terminal ?49$/i.test(name)) return "Terminal49 tracking";
  return provider && isSameCarrier(name, provider) ? "Your tracking message" : "A tracking message";
}

function tariffRows(tariff: Tariff, kind: ChargeKind): string[][] {
  const rates: Rates | undefined = tariff[kind];
  if (!rates) return [];
  return [
    ...labelled({
      Tariff: tariff.carrier ?? "The rates that we have on file",
      Port: tariff.port,
      "In force from": tariff.validFrom && dayOf({ iso: tariff.validFrom }),
      "Free time": counted(rates.freeDays, `${rates.freeDayCount} day`),
      "Days charged": rates.chargedDayCount === "working" ? "Monday to Friday" : "Every day",
    }),
    ...rates.tiers.map(({ fromDay, rate }) => [
      `From day ${fromDay} after free time`,
      `${formatMoney(rate)} a day`,
    ]),
  ];
}
