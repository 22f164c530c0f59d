// The queue and the list of shipments as files. Each takes its list's own filters and order.
import { listShipments } from "../../desk/find/list-shipments.ts";
import { listCases } from "../../desk/queue/list-cases.ts";
import type { Services } from "../../desk/services.ts";
import type { Identifier } from "../../domain/case/shipment.ts";
import { nextPromise } from "../../domain/find/overview.ts";
import { formatInstant } from "../../domain/time.ts";
import { type CsvColumns, toCsv } from "../../reports/csv.ts";
import { everyRow } from "../../reports/every-row.ts";
import type { Routes } from "../routes.ts";
import { shipmentFilter } from "../schemas/find.ts";
import { queueQuery } from "../schemas/queue.ts";
import { separator } from "../schemas/reports.ts";
import { csv, download } from "./reports.ts";

type CaseRow = Awaited<ReturnType<typeof listCases>>["items"][number];
type ShipmentRow = Awaited<ReturnType<typeof listShipments>>["items"][number];

const joined = (values: (string | undefined)[]) =>
  [...new Set(values)].filter(Boolean).join(" | ") || null;
const inWords = (code: string) => code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
const identifiers = (type: Identifier["type"]) => (row: ShipmentRow) =>
  joined(row.identifiers.filter((each) => each.type === type).map(({ value }) => value));

const caseColumns = (zone: string): CsvColumns<CaseRow> => ({
  Case: (row) => row.id,
  Shipment: (row) => row.shipmentReference,
  Status: (row) => (row.status === "detected" ? "Open" : inWords(row.status)),
  "Next step": (row) => row.nextStep?.title ?? null,
  // The title names the zone, so that a spreadsheet reads each cell as a time.
  [`Due (${zone})`]: ({ nextStep }) =>
    nextStep ? formatInstant(nextStep.dueAt, zone).slice(0, 16) : null,
  Owner: (row) => row.owner?.name ?? null,
  Goods: (row) => joined(row.goods),
  PO: (row) => joined(row.purchaseOrders),
  Customers: (row) => joined(row.customers),
  From: (row) => row.origin,
  To: (row) => row.destination,
  Vessel: (row) => row.incident,
  "Days late": (row) => row.daysLate,
  Promise: (row) => row.risk.exposures[0]?.promisedBy.iso ?? null,
  ETA: (row) => row.risk.eta?.iso ?? null,
  Exception: (row) => joined(row.risk.exceptions.map(inWords)),
  "Units at risk": (row) => row.risk.units,
  "Cost of waiting": (row) => row.lossOfWaiting,
  Currency: (row) => row.lossOfWaiting?.currency ?? null,
});

const shipmentColumns: CsvColumns<ShipmentRow> = {
  Shipment: (row) => row.reference,
  State: (row) => inWords(row.state),
  Goods: (row) => joined(row.goods),
  PO: (row) => joined(row.purchaseOrders),
  Customers: (row) => joined(row.lines.map(({ customer }) => customer)),
  Containers: identifiers("container"),
  "B/L": identifiers("bill_of_lading"),
  From: (row) => row.origin ?? null,
  To: (row) => row.destination ?? null,
  Mode: (row) => row.mode ?? null,
  Carrier: (row) => row.carrier ?? null,
  Units: (row) => row.units,
  "Days late": (row) => row.daysLate,
  Promise: (row) => nextPromise(row.lines),
  ETA: (row) => row.eta?.iso ?? null,
  Delivered: (row) => row.deliveredAt?.iso ?? null,
  "Open case": (row) => row.openCaseId,
};

const tags = ["Reports"];
const config = { permission: "read" } as const;
const caseFilter = queueQuery.omit({ limit: true, cursor: true, foldIncidents: true });

export const listExportRoutes =
  (services: Services): Routes =>
  (api) => {
    api.get(
      "/reports/cases.csv",
      {
        config,
        schema: {
          summary: "Export the queue, with a row for every case",
          tags,
          querystring: caseFilter.extend({ separator }),
          response: csv,
        },
      },
      async ({ actor, query }, reply) => {
        const rows = await everyRow<CaseRow>((page) =>
          listCases(services, actor, { ...query, ...page }),
        );
        return download(
          reply,
          "cases",
          toCsv(rows, caseColumns(services.timeZone), query.separator),
        );
      },
    );

    api.get(
      "/reports/shipments.csv",
      {
        config,
        schema: {
          summary: "Export the shipments",
          tags,
          querystring: shipmentFilter.extend({ separator }),
          response: csv,
        },
      },
      async ({ query }, reply) => {
        const rows = await everyRow((page) => listShipments(services, { ...query, ...page }));
        return download(reply, "shipments", toCsv(rows, shipmentColumns, query.separator));
      },
    );
  };
