import { Alert, Badge, Spoiler, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client.ts";
import { formatField, labelOfField } from "../shipments/field-labels.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { counted, formatCount, formatMoney, formatStated } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Section } from "../ui/section.tsx";
import type { CaseCounts } from "./case-tally.tsx";
import type { Preview } from "./upload.ts";

export type ShipmentSummary = Preview["vanished"][number];
type Change = Schemas["ImportChange"];
type Difference = Change["fields"][number];

export const summaryColumns: Column<ShipmentSummary>[] = [
  { title: "Shipment", cell: ({ reference }) => reference },
  { title: "Destination", cell: ({ destination }) => destination },
  { title: "Promised by", cell: ({ promisedBy }) => promisedBy && formatStated(promisedBy) },
  { title: "ETA", cell: ({ eta }) => (eta ? formatStated(eta) : "None") },
];

/** One kind of thing that an import, or its undoing, would do. */
export interface EffectList {
  title: string;
  /** The count of items in the list, which the server cuts short where there are a great many. */
  listed: number;
  total: number;
  content: ReactNode;
}

export function partOf({ listed, total }: EffectList): string | undefined {
  return listed < total ? `The first ${formatCount(listed)} of ${formatCount(total)}.` : undefined;
}

export function EffectSections({ lists }: { lists: EffectList[] }) {
  return lists
    .filter(({ listed }) => listed > 0)
    .map((list) => (
      <Section key={list.title} flush title={list.title} description={partOf(list)}>
        {list.content}
      </Section>
    ));
}

type CaseEffects = CaseCounts & Pick<Preview, "cases" | "casesToWorsen" | "casesToClose">;

export function caseListsOf(effects: CaseEffects): EffectList[] {
  const atRisk: Column<Schemas["AffectedCase"]>[] = [
    ...summaryColumns,
    { title: "Units at risk", align: "right", cell: ({ unitsAtRisk }) => formatCount(unitsAtRisk) },
  ];
  const list = (title: string, rows: Preview["cases"], total: number, columns = atRisk) => ({
    title,
    listed: rows.length,
    total,
    content: (
      <DataTable
        label={title}
        rows={rows}
        keyOf={({ reference }) => reference}
        pageSize={10}
        columns={columns}
      />
    ),
  });
  return [
    list("Cases that would open", effects.cases, effects.casesOpened),
    list("Cases that would get worse", effects.casesToWorsen, effects.casesWorsened),
    list("Cases that would close", effects.casesToClose, effects.casesClosed, summaryColumns),
  ];
}

export function OrdersToStop({ ordersToStop: orders }: Pick<Preview, "ordersToStop">) {
  if (orders.length === 0) return null;
  return (
    <Alert color="orange" title={`This would stop ${counted(orders.length, "approved order")}`}>
      <Text size="sm">
        An order that is not placed yet must be approved again when its case changes.
      </Text>
      <Spoiler maxHeight={110} showLabel="Show all" hideLabel="Show less">
        {orders.map(({ reference, caseId, provider, cost }) => (
          <Text key={caseId} size="sm">
            <TextLink to="/cases/$id" params={{ id: caseId }} underline="always">
              {reference}
            </TextLink>
            : {formatMoney(cost)} with {provider}
          </Text>
        ))}
      </Spoiler>
    </Alert>
  );
}

export function changeListOf(title: string, changes: Change[], total: number): EffectList {
  const content = (
    <DataTable
      label={title}
      rows={changes}
      keyOf={({ reference }) => reference}
      pageSize={10}
      minWidth={300}
      columns={[
        {
          title: "Shipment",
          cell: ({ reference, change }) => (
            <>
              {reference} {change === "created" && <Badge color="gray">New</Badge>}
            </>
          ),
          note: ({ opensCase }) => opensCase && "Opens a case",
        },
        { title: "Change", cell: (change) => <Differences {...change} /> },
      ]}
    />
  );
  return { title, listed: changes.length, total, content };
}

function Differences({ change, fields }: Change) {
  if (fields.length === 0) return "Only what a source has on record. Every value stays.";
  const hasLines = fields.some(({ line }) => line !== null && line > 1);
  const labelOf = ({ field, line, container }: Difference) =>
    [labelOfField(field), hasLines && line && `line ${line}`, container !== "*" && container]
      .filter(Boolean)
      .join(", ");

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
          {change === "updated" && `${formatField(difference.field, difference.before)} → `}
          {formatField(difference.field, difference.after)}{" "}
        </Text>
      ))}
    </Spoiler>
  );
}
