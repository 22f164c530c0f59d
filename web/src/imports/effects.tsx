import { Badge, Spoiler, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatCount, formatStated } from "../ui/format.ts";
import { Section } from "../ui/section.tsx";
import type { Preview } from "./upload.ts";

export type Glimpse = Preview["vanished"][number];
type Change = Schemas["ImportChange"];
type Difference = Change["fields"][number];

export const glimpseColumns: Column<Glimpse>[] = [
  { title: "Shipment", cell: ({ reference }) => reference },
  { title: "Destination", cell: ({ destination }) => destination },
  { title: "Promised by", cell: ({ promisedBy }) => promisedBy && formatStated(promisedBy) },
  { title: "ETA", cell: ({ eta }) => (eta ? formatStated(eta) : "None") },
];

function partOf(shown: number, total: number): string | undefined {
  return shown < total ? `The first ${formatCount(shown)} of ${formatCount(total)}.` : undefined;
}

export function CasesToOpen({ cases, casesOpened }: Preview) {
  if (cases.length === 0) return null;
  return (
    <Section flush title="Cases that would open" description={partOf(cases.length, casesOpened)}>
      <DataTable
        label="Cases that would open"
        rows={cases}
        keyOf={({ reference }) => reference}
        pageSize={10}
        columns={[
          ...glimpseColumns,
          {
            title: "Units at risk",
            align: "right",
            cell: ({ unitsAtRisk }) => formatCount(unitsAtRisk),
          },
        ]}
      />
    </Section>
  );
}

export function Changes({ changes, created, updated, fields }: Preview) {
  if (changes.length === 0) return null;
  const labels = {
    identifiers: "Identifiers",
    latenessCost: "Cost of lateness",
    ...Object.fromEntries(fields.map(({ name, label }) => [name, label])),
  };

  return (
    <Section
      flush
      title="What would change"
      description={partOf(changes.length, created + updated)}
    >
      <DataTable
        label="What would change"
        rows={changes}
        keyOf={({ reference }) => reference}
        pageSize={10}
        columns={[
          {
            title: "Shipment",
            width: 200,
            cell: ({ reference }) => reference,
            note: ({ opensCase }) => opensCase && "Opens a case",
          },
          {
            title: "Change",
            width: 120,
            cell: ({ change }) =>
              change === "created" ? <Badge color="gray">New</Badge> : <Badge>Updated</Badge>,
          },
          { title: "As it is read", cell: (change) => <Differences {...change} labels={labels} /> },
        ]}
      />
    </Section>
  );
}

function Differences({ change, fields, labels }: Change & { labels: Record<string, string> }) {
  const hasLines = fields.some(({ line }) => line !== null && line > 1);
  const labelOf = ({ field, line }: Difference) =>
    `${labels[field] ?? field}${hasLines && line ? `, line ${line}` : ""}`;

  return (
    <Spoiler
      maxHeight={64}
      showLabel="Show all"
      hideLabel="Show less"
      styles={{ control: { fontSize: "inherit" } }}
    >
      {fields.map((difference) => (
        <Text
          key={`${labelOf(difference)} ${difference.before} ${difference.after}`}
          component={change === "created" ? "span" : "div"}
          size="sm"
          mr="sm"
        >
          <Text span inherit c="dimmed">
            {labelOf(difference)}
          </Text>{" "}
          {change === "updated" && `${shown(difference.field, difference.before)} → `}
          {shown(difference.field, difference.after)}{" "}
        </Text>
      ))}
    </Spoiler>
  );
}

/** Dates are spelt out, which is where a day taken for a month shows. */
function shown(field: string, value: string | null): string {
  if (value === null) return "none";
  return ["eta", "promisedBy", "deliveredAt"].includes(field) ? formatStated(value) : value;
}
