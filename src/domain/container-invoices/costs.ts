import type { Shipment } from "../case/shipment.ts";
import { type Clock, clocksOf, isRunning } from "../free-time/clocks.ts";
import type { Container } from "../free-time/container.ts";
import type { Day } from "../free-time/days.ts";
import { chargeFor } from "../free-time/tariff.ts";
import { groupBy, sum } from "../lists.ts";
import { baseMoney, type Exchange, inBaseMinor, type Money } from "../money.ts";
import type { Instant } from "../time.ts";
import { type BilledKind, boxKeyOf, chargeKeyOf } from "./billed.ts";
import { billsIn, type ContainerBill } from "./bills.ts";
import { type ContainerInvoice, containerBilled } from "./filing.ts";

/** What one charge on one container cost. */
export interface ContainerCost {
  shipmentReference: string;
  container: string;
  kind: BilledKind;
  /** `worked_out` is by the tariff, as no invoice has come. */
  basis: "invoiced" | "worked_out";
  /** Who billed it, or else whose tariff or shipment it is. */
  carrier: string | null;
  /** The first and last day charged. Failing those, both are the invoice's date. */
  from: Day;
  to: Day;
  /** The container has not moved yet, so there is more to come. */
  isRunning: boolean;
  /** It is only the days after those that are invoiced. */
  isRest?: true;
  /** In the workspace's currency, less credit notes. Null where the policy has no rate. */
  cost: Money | null;
  credited: Money | null;
  /** What makes up the cost, each in its own currency. A credit note is below zero. */
  amounts: Money[];
}

export type CostedShipment = Pick<Shipment, "reference" | "carrier" | "containers">;

interface CostInputs {
  shipment: CostedShipment;
  /** The invoices and credit notes on it that count. */
  invoices: ContainerInvoice[];
  /** Those on the other shipments in one of its containers, which count there. */
  billedElsewhere(container: Container): ContainerInvoice[];
  exchange: Exchange;
  now: Instant;
}

export function containerCostsOf(inputs: CostInputs): ContainerCost[] {
  const { shipment, invoices } = inputs;
  const { bills } = billsIn(invoices);
  const charges = groupBy(invoices, (invoice) => chargeKeyOf(chargeCountedUnder(invoice, bills)));
  return [
    ...[...charges.values()].flatMap((alike) => invoicedCost(alike, inputs)),
    ...(shipment.containers ?? []).flatMap((container) => workedOutCosts(container, inputs)),
  ];
}

/** A credit note may call the charge something else than its invoice does, such as "D&D". */
function chargeCountedUnder(invoice: ContainerInvoice, bills: ContainerBill[]) {
  const entries = bills.find(({ credits }) => credits.includes(invoice))?.entries ?? [];
  const { charge } = invoice;
  const credited =
    entries.find((it) => chargeKeyOf(it.charge) === chargeKeyOf(charge)) ??
    entries.find((it) => boxKeyOf(it.charge.container) === boxKeyOf(charge.container)) ??
    entries[0];
  return credited?.charge ?? charge;
}

/** A credit note counts only beside an invoice, since without one the cost is worked out. */
function invoicedCost(invoices: ContainerInvoice[], inputs: CostInputs): ContainerCost[] {
  const { shipment, exchange, now } = inputs;
  const billed = invoices.filter(({ amount }) => amount.minor >= 0);
  const [first] = billed;
  if (!first) return [];

  const { container, kind } = first.charge;
  const known = containerBilled(shipment.containers, container);
  const clocks = (known ? clocksOf(known, now) : []).filter(
    (it) => kind === "combined" || it.kind === kind,
  );
  const datesIn = (spans: { from?: Day; to?: Day }[]) =>
    spans.flatMap(({ from, to }) => [from ?? [], to ?? []].flat()).sort();
  // The tariff's days come first, or an invoice that prints the whole stay would move the cost's month.
  const dates = [
    datesIn(clocks.flatMap(({ soFar }) => soFar?.tiers ?? [])),
    datesIn(billed.flatMap(({ charge }) => charge.lines)),
  ].find((days) => days.length > 0);
  const dated = first.issuedOn ?? first.importedAt.slice(0, 10);

  const total = totalOf(billed, exchange);
  const credited = totalOf(
    invoices.filter(({ amount }) => amount.minor < 0),
    exchange,
  );
  return [
    {
      shipmentReference: shipment.reference,
      container,
      kind,
      basis: "invoiced",
      carrier: first.provider ?? shipment.carrier ?? null,
      from: dates?.[0] ?? dated,
      to: dates?.at(-1) ?? dated,
      isRunning: clocks.some(isRunning),
      cost: total && credited && { ...total, minor: total.minor - credited.minor },
      credited,
      amounts: invoices.map(({ amount }) => amount),
    },
  ];
}

function totalOf(invoices: { amount: Money }[], exchange: Exchange): Money | null {
  const sizes = invoices.flatMap(
    ({ amount }) => inBaseMinor({ ...amount, minor: Math.abs(amount.minor) }, exchange) ?? [],
  );
  return sizes.length === invoices.length ? baseMoney(sum(sizes), exchange) : null;
}

function workedOutCosts(container: Container, inputs: CostInputs): ContainerCost[] {
  const { shipment, invoices, exchange, now } = inputs;
  if (container.terms.shared) return [];
  const own = invoices.filter(
    ({ charge }) => containerBilled(shipment.containers, charge.container) === container,
  );
  const billed = [...own, ...inputs.billedElsewhere(container)].filter(
    ({ amount }) => amount.minor >= 0,
  );

  return clocksOf(container, now).flatMap((clock): ContainerCost[] => {
    const { kind, soFar } = clock;
    const [first, last] = [soFar?.tiers[0], soFar?.tiers.at(-1)];
    const alike = billed.filter(({ charge }) => [kind, "combined"].includes(charge.kind));
    const amount = alike.length > 0 ? notYetBilled(container, clock, alike) : soFar?.total;
    if (!amount || !first || !last) return [];
    return [
      {
        shipmentReference: shipment.reference,
        container: container.number,
        kind,
        basis: "worked_out",
        carrier: container.terms.tariff?.carrier ?? shipment.carrier ?? null,
        from: first.from,
        to: last.to,
        isRunning: isRunning(clock),
        ...(alike.length > 0 && { isRest: true }),
        cost: totalOf([{ amount }], exchange),
        credited: baseMoney(0, exchange),
        amounts: [amount],
      },
    ];
  });
}

/**
 * What the tariff gives for the days after an invoice that cannot be the last: one that was written
 * before the container moved, or while it is held. Any other invoice is taken as the whole charge.
 */
function notYetBilled(container: Container, clock: Clock, invoices: ContainerInvoice[]) {
  const { kind, lastFreeDay, stoppedOn, soFar } = clock;
  const isInterim = stoppedOn
    ? invoices.every(
        ({ issuedOn, importedAt }) => (issuedOn ?? importedAt.slice(0, 10)) < stoppedOn,
      )
    : isRunning(clock) && (container.holds ?? []).length > 0;
  const lastDays = invoices.flatMap(({ charge }) => charge.lines.map(({ to }) => to));
  const billedThrough = lastDays.includes(undefined) ? undefined : lastDays.sort().at(-1);
  const rates = container.terms.tariff?.[kind];
  if (!isInterim || !billedThrough || !rates || !soFar) return undefined;

  const minor = soFar.total.minor - chargeFor(rates, lastFreeDay, billedThrough).total.minor;
  return minor > 0 ? { ...soFar.total, minor } : undefined;
}
