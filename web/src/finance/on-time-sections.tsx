import { SegmentedControl } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatCount } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/section.tsx";
import { ChartSection } from "./chart-section.tsx";
import { heightOfBars, LazyChart } from "./lazy-chart.tsx";
import { formatMonth, formatRate, monthsBetween } from "./wording.ts";

type Group = Schemas["OnTimeGroup"];

export const dimensions = { mode: "Mode", carrier: "Carrier", lane: "Lane" };
export type Dimension = keyof typeof dimensions;

const barsMax = 10;

const figures: Column<Group>[] = [
  { title: "On time", align: "right", cell: ({ onTimeRate }) => formatRate(onTimeRate) },
  { title: "Lines", align: "right", cell: ({ lines }) => formatCount(lines) },
  {
    title: "Late",
    align: "right",
    cell: ({ late }) => formatCount(late),
    note: ({ overdue }) => overdue > 0 && `${formatCount(overdue)} not delivered`,
  },
  {
    title: "Average days late",
    align: "right",
    cell: ({ averageDaysLate }) => averageDaysLate?.toFixed(1),
  },
];

/** The months come latest first. */
export function Trend({ months }: { months: Group[] }) {
  const nameOf = ({ name }: Group) => formatMonth(name ?? "");
  const rates = new Map(months.map(({ name, onTimeRate }) => [name, onTimeRate]));
  const span = monthsBetween(months.at(-1)?.name ?? "", months[0]?.name ?? "");
  const points = span.map((month) => ({
    name: formatMonth(month),
    rate: rates.get(month) ?? null,
  }));
  return (
    <ChartSection
      title="By month of the promise"
      chart={{ kind: "trend", points, height: 200, format: formatRate }}
    >
      <DataTable
        label="On time by month"
        rows={months}
        keyOf={nameOf}
        pageSize={12}
        minWidth={480}
        columns={[{ title: "Month", cell: nameOf }, ...figures]}
      />
    </ChartSection>
  );
}

interface BreakdownProps {
  by: Dimension;
  query: { data: Schemas["OnTimeReport"] | undefined; error: Error | null };
  onChange(by: string): void;
  exportButton: ReactNode;
}

export function Breakdown({ by, query, onChange, exportButton }: BreakdownProps) {
  const nameOf = ({ name }: Group) => name ?? "Not given";
  const { groups = [], groupCount = 0 } = query.data ?? {};
  const points = groups
    .slice(0, barsMax)
    .map((group) => ({ name: nameOf(group), rate: group.onTimeRate }));
  const notes = [
    "The most lines first.",
    groupCount > barsMax && `The chart has ${barsMax} of ${formatCount(groupCount)}.`,
    groupCount > groups.length &&
      `The table has ${formatCount(groups.length)}, and the export all.`,
  ];

  return (
    <Section
      flush
      title={`By ${by}`}
      description={notes.filter(Boolean).join(" ")}
      actions={
        <>
          <SegmentedControl
            aria-label="Group by"
            data={Object.entries(dimensions).map(([value, label]) => ({ value, label }))}
            value={by}
            onChange={onChange}
          />
          {exportButton}
        </>
      }
    >
      <Loaded query={query}>
        {() => (
          <>
            <LazyChart
              label={`On time by ${by}, as a chart. The table below has the figures.`}
              kind="rate"
              points={points}
              height={heightOfBars(points.length)}
              format={formatRate}
            />
            <DataTable
              key={by}
              label={`On time by ${by}`}
              rows={groups}
              keyOf={(_, index) => index}
              pageSize={barsMax}
              minWidth={480}
              columns={[{ title: dimensions[by], cell: nameOf }, ...figures]}
            />
          </>
        )}
      </Loaded>
    </Section>
  );
}
