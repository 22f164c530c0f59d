import type { Schemas } from "../api/client.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatCount, words } from "../ui/format.ts";
import { ChartSection } from "./chart-section.tsx";
import { heightOfBars } from "./lazy-chart.tsx";
import { formatAmount, formatIn, formatMonth, sizeOf } from "./wording.ts";

type Month = Schemas["SpendReport"]["months"][number];
type Spending = Pick<Month, "spent" | "held">;

const barsMax = 8;
const monthsMax = 24;

const spendingColumns: Column<Spending>[] = [
  { title: "Spent", align: "right", cell: ({ spent }) => formatAmount(spent) },
  { title: "Set aside", align: "right", cell: ({ held }) => formatAmount(held) },
];

function barOf(name: string, { spent, held }: Spending) {
  return { name, spent: sizeOf(spent), held: sizeOf(held) };
}

export function Budget({ months, currency }: { months: Month[]; currency: string }) {
  const hasBudget = months.some(({ budget }) => budget);
  const points = months.slice(-monthsMax).map((month) => ({
    ...barOf(formatMonth(month.month), month),
    left: month.left && Math.max(0, sizeOf(month.left)),
  }));
  const budgetColumns: Column<Month>[] = [
    { title: "Budget", align: "right", cell: ({ budget }) => budget && formatAmount(budget) },
    { title: "Left", align: "right", cell: ({ left }) => left && formatAmount(left) },
  ];

  return (
    <ChartSection
      title="Spend by month"
      description={`In ${currency}. ${hasBudget ? "Both spent and held count against the budget." : "The policy sets no budget."}`}
      chart={{ kind: "budget", points, height: 300, format: formatIn(currency) }}
    >
      <DataTable
        label="Spend by month"
        rows={months.toReversed()}
        keyOf={({ month }) => month}
        pageSize={12}
        minWidth={0}
        columns={[
          { title: "Month", cell: ({ month }) => formatMonth(month) },
          ...spendingColumns,
          ...(hasBudget ? budgetColumns : []),
        ]}
      />
    </ChartSection>
  );
}

export function SpendBy({ subject, groups }: { subject: string; groups: Schemas["SpendGroup"][] }) {
  const currency = groups[0]?.spent.currency;
  if (!currency) return null;
  const title = `Spend by ${subject}`;
  const nameOf = ({ name }: Schemas["SpendGroup"]) => name ?? "Not given";
  const points = groups.slice(0, barsMax).map((group) => barOf(nameOf(group), group));
  const part =
    groups.length > barsMax
      ? ` The chart has the top ${barsMax} of ${formatCount(groups.length)}.`
      : "";

  return (
    <ChartSection
      title={title}
      description={`In ${currency}.${part}`}
      chart={{
        kind: "spend",
        points,
        height: heightOfBars(points.length),
        format: formatIn(currency),
      }}
    >
      <DataTable
        label={title}
        rows={groups}
        keyOf={(_, index) => index}
        pageSize={10}
        minWidth={0}
        columns={[{ title: words(subject), cell: nameOf }, ...spendingColumns]}
      />
    </ChartSection>
  );
}
