import "@mantine/charts/styles.layer.css";
import { BarChart } from "@mantine/charts";
import type { Schemas } from "../api/client.ts";

type Money = Schemas["Money"];

/** An option, or waiting, in the policy's currency. */
export interface Choice {
  name: string;
  note: string;
  cost: Money | null;
  lossAvoided: Money | null;
  netBenefit: Money | null;
}

const series = [
  { name: "cost", label: "Cost", color: "orange.7", stackId: "cost" },
  { name: "avoided", label: "Loss avoided", color: "teal.7", stackId: "loss" },
  { name: "left", label: "Loss that remains", color: "gray.5", stackId: "loss" },
];

interface TradeOffChartProps {
  choices: Choice[];
  lossOfWaiting: number | null;
  currency: string;
}

/** Only a picture: the table beside it has the exact figures, and is what a screen reader gets. */
export default function TradeOffChart({ choices, lossOfWaiting, currency }: TradeOffChartProps) {
  const data = choices.map(({ name, cost, lossAvoided }) => {
    const avoided = lossAvoided && Number(lossAvoided.amount);
    const left = lossOfWaiting === null || avoided === null ? null : lossOfWaiting - avoided;
    return { name, cost: cost && Number(cost.amount), avoided, left };
  });
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

  return (
    <BarChart
      role="img"
      aria-label="A bar chart of the table of cost against loss"
      accessibilityLayer={false}
      h="100%"
      orientation="vertical"
      data={data}
      dataKey="name"
      series={series}
      gridAxis="y"
      tickLine="none"
      withLegend
      legendProps={{ verticalAlign: "bottom" }}
      xAxisProps={{ tickFormatter: (value) => compact.format(value) }}
      yAxisProps={{ width: 130, interval: 0, tickFormatter: shortened }}
      barChartProps={{ barGap: 2, stackOffset: "sign" }}
      maxBarWidth={14}
      valueFormatter={(value) => `${currency} ${Math.round(value).toLocaleString("en")}`}
    />
  );
}

/** An axis has room for two lines. The table has the whole name. */
function shortened(name: string): string {
  return name.length > 32 ? `${name.slice(0, 30)}…` : name;
}
