import "@mantine/charts/styles.layer.css";
import { BarChart, LineChart } from "@mantine/charts";
import { useMediaQuery } from "@mantine/hooks";

// Loaded only when a chart is shown. The figures are in a table beside each, so none takes focus.

export type Point = { name: string } & Record<string, string | number | null>;

export interface ChartProps {
  kind: "spend" | "costs" | "budget" | "rate" | "trend" | "benefit";
  points: Point[];
  height: number;
  format(value: number): string;
}

const spent = { name: "spent", label: "Spent", color: "brand.5" };
const held = { name: "held", label: "Set aside", color: "yellow.6" };
const left = { name: "left", label: "Budget left", color: "gray.5" };
const avoided = { name: "avoided", label: "Estimate", color: "teal.7" };
const rate = { name: "rate", label: "On time", color: "teal.7" };
const costs = [
  { name: "expedites", label: "Expedites", color: "brand.5" },
  { name: "containerCharges", label: "Demurrage and detention", color: "yellow.6" },
  { name: "penalties", label: "Penalties", color: "pink.6" },
  { name: "recovered", label: "Recovered", color: "teal.7" },
];

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat("en", { style: "percent" });
const moneyAxis = { tickFormatter: (value: number) => compact.format(value) };
const rateAxis = { tickFormatter: (value: number) => percent.format(value), domain: [0, 1] };

function nameAxis(characters: number) {
  // Lanes from one place differ only at their ends, so it is the middle that is left out.
  const half = Math.floor(characters / 2);
  const cut = (name: string) =>
    name.length > characters ? `${name.slice(0, half)}…${name.slice(-half)}` : name;
  // A space that cannot break keeps a name on its own bar's line.
  const tickFormatter = (name: string) => cut(name).replaceAll(" ", "\u00A0");
  return { width: "auto", interval: 0, tickFormatter } as const;
}

export default function Chart({ kind, points, height, format }: ChartProps) {
  const isWide = useMediaQuery("(min-width: 62em)");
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
          yAxisProps={nameAxis(isWide ? 28 : 20)}
        />
      );
    case "rate":
      return (
        <BarChart
          {...sideways}
          series={[rate]}
          xAxisProps={rateAxis}
          yAxisProps={nameAxis(isWide ? 48 : 20)}
        />
      );
    case "trend":
      return (
        <LineChart
          {...shared}
          series={[rate]}
          curveType="linear"
          connectNulls={false}
          lineChartProps={{ margin: { top: 8, right: 8 } }}
          dotProps={{ r: points.length > 24 ? 1 : 3 }}
          yAxisProps={{ ...rateAxis, width: 44 }}
          xAxisProps={{ minTickGap: 32 }}
        />
      );
    case "budget": {
      const series = points.some((point) => point.left !== null)
        ? [spent, held, left]
        : [spent, held];
      return (
        <BarChart
          {...shared}
          withLegend
          type="stacked"
          series={series}
          maxBarWidth={56}
          yAxisProps={{ ...moneyAxis, width: 44 }}
        />
      );
    }
    case "costs":
      return (
        <BarChart
          {...shared}
          withLegend
          type="stacked"
          series={costs}
          maxBarWidth={56}
          barChartProps={{ stackOffset: "sign" }}
          yAxisProps={{ ...moneyAxis, width: 44 }}
        />
      );
    case "benefit":
      return (
        <BarChart
          {...sideways}
          type="stacked"
          series={[avoided, spent]}
          xAxisProps={moneyAxis}
          yAxisProps={nameAxis(isWide ? 28 : 20)}
        />
      );
  }
}
