import { sql } from "kysely";
import { invoicesThatCount } from "../domain/container-invoices/bills.ts";
import {
  type ContainerCost,
  type CostedShipment,
  containerCostsOf,
} from "../domain/container-invoices/costs.ts";
import { type ContainerInvoice, containerBilled } from "../domain/container-invoices/filing.ts";
import type { Container } from "../domain/free-time/container.ts";
import { numbersOf, type Share, sharerFinder } from "../domain/free-time/sharing.ts";
import { groupBy } from "../domain/lists.ts";
import type { Exchange } from "../domain/money.ts";
import type { Instant } from "../domain/time.ts";
import { keysOf } from "../domain/tracking/identifiers.ts";
import type { Database } from "../store/database.ts";
import { invoicesOnShipments } from "../store/finance/invoices.ts";
import { referencesWithKeys } from "../store/tracking/keys.ts";

type Boxed = CostedShipment & Share["shipment"];

const sharesIn = (shipments: Boxed[]): Share[] =>
  shipments.flatMap((shipment) =>
    (shipment.containers ?? []).map((container) => ({ shipment, container })),
  );

const byShipment = (invoices: ContainerInvoice[]) =>
  groupBy(invoices, ({ shipmentReference }) => shipmentReference);

/**
 * What demurrage and detention have cost these shipments, for each container and charge: as invoiced
 * less credit notes, or else as the tariff gives it. A container that shipments share counts once.
 * One that stayed within its free time, or has neither an invoice nor a tariff, has no row.
 */
export async function readContainerCosts(
  db: Database,
  exchange: Exchange,
  now: Instant,
  references: string[],
): Promise<ContainerCost[]> {
  const shipments = await boxedShipments(db, references);
  if (shipments.length === 0) return [];
  const own = new Set(shipments.map(({ reference }) => reference));
  const keys = keysOf(sharesIn(shipments).flatMap(numbersOf));
  const near = (await referencesWithKeys(db, keys)).filter((reference) => !own.has(reference));

  const filed = await invoicesOnShipments(db, [...own, ...near]);
  const invoices = [...byShipment(filed).values()].flatMap(invoicesThatCount);
  const invoicesOn = byShipment(invoices);
  const isInvoiced = (reference: string) => invoicesOn.has(reference);
  const invoiced = [
    ...shipments.filter(({ reference }) => isInvoiced(reference)),
    ...(await boxedShipments(db, near.filter(isInvoiced))),
  ];
  const sharersOf = sharerFinder(sharesIn(shipments), sharesIn(invoiced));
  const invoicesFor = ({ shipment, container }: Share) =>
    (invoicesOn.get(shipment.reference) ?? []).filter(({ charge }) =>
      containerBilled([container], charge.container),
    );

  return shipments.flatMap((shipment) =>
    containerCostsOf({
      shipment,
      invoices: invoicesOn.get(shipment.reference) ?? [],
      billedElsewhere: (container: Container) =>
        sharersOf({ shipment, container }).flatMap(invoicesFor),
      exchange,
      now,
    }),
  );
}

/** Those with containers or an invoice, without their lines, which are most of a record. */
async function boxedShipments(db: Database, references: string[]): Promise<Boxed[]> {
  if (references.length === 0) return [];
  const { rows } = await sql<{ shipment: Boxed }>`
    select jsonb_strip_nulls(jsonb_build_object(
      'reference', reference, 'carrier', record -> 'carrier',
      'identifiers', record -> 'identifiers', 'containers', record -> 'containers')) as shipment
    from shipments
    where reference = any(${references}) and (has_containers and not is_undone or reference in (
      select shipment_reference from invoices where shipment_reference = any(${references})))
    order by reference
  `.execute(db);
  return rows.map(({ shipment }) => shipment);
}
