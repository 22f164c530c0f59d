import "@mantine/charts/styles.css";
import { BarChart, CompositeChart, LineChart } from "@mantine/charts";

// Loaded only when a chart is shown. The figures are in a table beside each, so none takes focus.

export type Point = { name: string } & Record<string, string | number | null>;

export interface ChartProps {
  kind: "spend" | "budget" | "rate" | "trend";
  points: Point[];
  height: number;
  format(value: number): string;
}

const spent = { name: "spent", label: "Spent", color: "brand.5" };
const held = { name: "held", label: "Held", color: "yellow.6" };
const budget = { name: "budget", label: "Budget", color: "dark.3" };
const rate = { name: "rate", label: "On time", color: "teal.7" };

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat("en", { style: "percent" });
const moneyAxis = { tickFormatter: (value: number) => compact.format(value) };
const rateAxis = { tickFormatter: (value: number) => percent.format(value), domain: [0, 1] };

function nameAxis(characters: number) {
  const cut = (name: string) =>
    name.length > characters ? `${name.slice(0, characters - 1)}…` : name;
  // A space that cannot break keeps a name on its own bar's line.
  return {
    width: "auto",
    interval: 0,
    tickFormatter: (name: string) => cut(name).replaceAll(" ", "\u00A0"),
  } as const;
}

export default function Chart({ kind, points, height, format }: ChartProps) {
  const shared = {
    h: height,
    data: points,
    dataKey: "name",
    valueFormatter: format,
    accessibilityLayer: false,
    textColor: "dimmed",
  };
  const sideways = { ...shared, orientation: "vertical", gridAxis: "y", maxBarWidth: 18 } as const;

  switch (kind) {
    case "spend":
      return (
        <BarChart
          {...sideways}
          type="stacked"
          series={[spent, held]}
          xAxisProps={moneyAxis}
          yAxisProps={nameAxis(18)}
        />
      );
    case "rate":
      return (
        <BarChart {...sideways} series={[rate]} xAxisProps={rateAxis} yAxisProps={nameAxis(22)} />
      );
    case "trend":
      return (
        <LineChart
          {...shared}
          series={[rate]}
          curveType="linear"
          withDots={points.length <= 24}
          yAxisProps={{ ...rateAxis, width: 44 }}
          xAxisProps={{ minTickGap: 32 }}
        />
      );
    case "budget": {
      const hasBudget = points.some((point) => point.budget !== null);
      const bars = [spent, held].map((series) => ({ ...series, type: "bar" as const }));
      return (
        <CompositeChart
          {...shared}
          withLegend
          series={[
            ...bars,
            ...(hasBudget ? [{ ...budget, type: "line" as const, strokeDasharray: "5 4" }] : []),
          ]}
          curveType="step"
          connectNulls={false}
          maxBarWidth={56}
          barProps={{ stackId: "spend" }}
          yAxisProps={{ ...moneyAxis, width: 44 }}
        />
      );
    }
  }
}
