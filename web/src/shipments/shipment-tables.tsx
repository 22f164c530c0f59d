import { useMe } from "../api/queries.ts";
import { DataTable } from "../ui/data-table.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { formatCount, formatStated, words } from "../ui/format.ts";
import { Section } from "../ui/section.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { doorSumOf, isEtaWithdrawn } from "./eta-account.tsx";
import { useLineSearch } from "./line-search.tsx";
import { LineTermsModal } from "./line-terms-modal.tsx";
import { AddLine, LinesTable } from "./lines-table.tsx";
import type { Shipment } from "./shipment-state.tsx";

export function Lines(shipment: Shipment) {
  const mayChange = useMe().may("contribute") && shipment.state === "under_way";
  const { found, box } = useLineSearch(shipment, "Find a line");
  return (
    <Section
      flush
      title="Lines"
      actions={
        <>
          {box}
          <AddLine shipment={shipment} />
          {mayChange && (
            <ModalButton label="Change cost or stock cover" size="xs">
              {(close) => <LineTermsModal shipment={shipment} onClose={close} />}
            </ModalButton>
          )}
        </>
      }
    >
      <LinesTable shipment={shipment} lines={found} />
    </Section>
  );
}

export function EtaHistory(shipment: Shipment) {
  const { etaClaims } = shipment;
  if (etaClaims.length === 0) return null;
  const description = isEtaWithdrawn(shipment)
    ? "None of these counts, since the ETA was withdrawn."
    : "The first one counts. The rest are newest first.";
  return (
    <Section flush title="ETAs" description={description}>
      <DataTable
        label="ETAs"
        rows={etaClaims.toReversed()}
        keyOf={(_, index) => index}
        pageSize={10}
        minWidth={300}
        columns={[
          {
            title: "At the door",
            cell: ({ eta }) => formatStated(eta),
            note: (claim) =>
              doorSumOf(claim) ?? (claim.raw !== claim.eta && `Written as ${claim.raw}`),
          },
          {
            title: "Source",
            cell: ({ source }) => source,
            note: ({ assertedAt }) => <Timestamp at={assertedAt} />,
          },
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
          { title: "Reported", cell: ({ reportedAt }) => <Timestamp at={reportedAt} /> },
        ]}
      />
    </Section>
  );
}
