import { Badge } from "@mantine/core";
import { useMe } from "../api/queries.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatCount, formatMoney, formatStated, words } from "../ui/format.ts";
import { ModalButton } from "../ui/modal-button.tsx";
import { Moment } from "../ui/moment.tsx";
import { Section } from "../ui/section.tsx";
import { formatLatenessCost } from "./lateness-cost.tsx";
import { LineTermsModal } from "./line-terms-modal.tsx";
import type { Shipment } from "./shipment-state.tsx";

const lineColumns: Column<Shipment["lines"][number]>[] = [
  { title: "Item", cell: ({ item }) => item, note: ({ customer }) => customer },
  { title: "Units", align: "right", cell: ({ units }) => formatCount(units) },
  { title: "Promised by", cell: ({ promisedBy }) => formatStated(promisedBy) },
  { title: "Delivered", cell: ({ deliveredAt }) => deliveredAt && formatStated(deliveredAt) },
  {
    title: "Stock cover",
    align: "right",
    cell: ({ stockCover }) => stockCover && formatCount(stockCover),
  },
  { title: "Value", align: "right", cell: ({ value }) => value && formatMoney(value) },
  {
    title: "Cost of lateness",
    align: "right",
    cell: ({ latenessCost: cost }) => cost && formatLatenessCost(cost),
  },
];

export function Lines(shipment: Shipment) {
  const { lines, state } = shipment;
  const mayChange = useMe().may("contribute") && state === "under_way";
  const used = lineColumns.filter(({ cell, note }) => lines.some((it) => cell(it) || note?.(it)));
  return (
    <Section
      flush
      title="Lines"
      actions={
        mayChange && (
          <ModalButton label="Change cost or stock cover" size="xs">
            {(close) => <LineTermsModal shipment={shipment} onClose={close} />}
          </ModalButton>
        )
      }
    >
      <DataTable
        label="Lines"
        rows={lines}
        columns={used}
        keyOf={(_, index) => index}
        pageSize={25}
      />
    </Section>
  );
}

export function EtaHistory({ etaClaims, sourcesDisagree }: Shipment) {
  if (etaClaims.length === 0) return null;
  return (
    <Section
      flush
      title="ETAs"
      description="Newest first. The newest counts."
      actions={sourcesDisagree && <Badge color="yellow">Sources disagree</Badge>}
    >
      <DataTable
        label="ETAs"
        rows={etaClaims.toReversed()}
        keyOf={(_, index) => index}
        pageSize={10}
        minWidth={420}
        columns={[
          {
            title: "ETA",
            cell: ({ eta }) => formatStated(eta),
            note: ({ eta, raw }) => raw !== eta && `Written as ${raw}`,
          },
          { title: "Source", cell: ({ source }) => source },
          { title: "Said", cell: ({ assertedAt }) => <Moment at={assertedAt} /> },
        ]}
      />
    </Section>
  );
}

export function Exceptions({ exceptions }: Shipment) {
  if (exceptions.length === 0) return null;
  return (
    <Section flush title="Standing exceptions">
      <DataTable
        label="Exceptions"
        rows={exceptions}
        keyOf={(_, index) => index}
        minWidth={420}
        columns={[
          {
            title: "Exception",
            cell: ({ kind }) => words(kind),
            note: ({ bookingId }) => bookingId && "On a recovery leg",
          },
          {
            title: "Units",
            cell: ({ unitsAffected: units }) => (units ? formatCount(units) : "All"),
          },
          { title: "Reported", cell: ({ reportedAt }) => <Moment at={reportedAt} /> },
        ]}
      />
    </Section>
  );
}
