import { Checkbox, Text } from "@mantine/core";
import { useState } from "react";
import { answerOf, api } from "../api/client.ts";
import { EndingModal, labelOf } from "../shipments/ending-modal.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { counted, formatCount } from "../ui/format.ts";
import { Section } from "../ui/section.tsx";
import { type ShipmentSummary, summaryColumns } from "./effects.tsx";

const outcomes = ["delivered", "cancelled", "kept"] as const;
type Outcome = (typeof outcomes)[number];

/** The API takes at most this many references at once. */
const batchSize = 5000;

export function Vanished({ shipments }: { shipments: ShipmentSummary[] }) {
  const [decided, setDecided] = useState(new Map<string, Outcome>());
  const [ticked, setTicked] = useState(new Set<string>());
  const rows = shipments.filter(({ reference }) => !decided.has(reference));
  const chosen = rows.map(({ reference }) => reference).filter((it) => ticked.has(it));
  if (rows.length === 0 && decided.size === 0) return null;

  async function save(ending: { outcome: Outcome; deliveredAt: string }) {
    for (let start = 0; start < chosen.length; start += batchSize) {
      const references = chosen.slice(start, start + batchSize);
      await answerOf(api.POST("/api/v1/imports/vanished", { body: { references, ...ending } }));
      const marked = references.map((reference) => [reference, ending.outcome] as const);
      setDecided((earlier) => new Map([...earlier, ...marked]));
    }
  }

  function tick(reference: string) {
    const next = new Set(ticked);
    if (!next.delete(reference)) next.add(reference);
    setTicked(next);
  }

  const isAllChosen = chosen.length === rows.length;
  const tickAll = (
    <Checkbox
      size="xs"
      aria-label={`Select all ${formatCount(rows.length)}`}
      checked={isAllChosen}
      indeterminate={chosen.length > 0 && !isAllChosen}
      onChange={() => setTicked(new Set(isAllChosen ? [] : rows.map((row) => row.reference)))}
    />
  );
  const tickOne = ({ reference }: ShipmentSummary) => (
    <Checkbox
      size="xs"
      aria-label={`Select ${reference}`}
      checked={ticked.has(reference)}
      onChange={() => tick(reference)}
    />
  );

  return (
    <Section
      flush
      title="No longer in the file"
      description="Undelivered, and in an earlier file. They stay as they are until you mark them."
      actions={outcomes.map((outcome) => (
        <ModalButton
          key={outcome}
          label={labelOf(outcome)}
          size="xs"
          disabled={chosen.length === 0}
        >
          {(close) => (
            <EndingModal
              subject={counted(chosen.length, "shipment")}
              outcome={outcome}
              save={save}
              onClose={close}
            />
          )}
        </ModalButton>
      ))}
    >
      {decided.size > 0 && (
        <Text role="status" size="sm" fw={500} px="md" pb="sm">
          Marked: {tallyOf([...decided.values()])}.
        </Text>
      )}
      {rows.length > 0 && (
        <DataTable
          label="No longer in the file"
          rows={rows}
          keyOf={({ reference }) => reference}
          pageSize={25}
          columns={[
            { title: "Select", head: tickAll, width: 48, cell: tickOne },
            ...summaryColumns,
            { title: "Units", align: "right", cell: ({ units }) => formatCount(units) },
          ]}
        />
      )}
    </Section>
  );
}

function tallyOf(decided: Outcome[]): string {
  return outcomes
    .filter((outcome) => decided.includes(outcome))
    .map((outcome) => `${formatCount(decided.filter((it) => it === outcome).length)} ${outcome}`)
    .join(", ");
}
