import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Section } from "../ui/section.tsx";
import type { ChartProps } from "./charts.tsx";
import { LazyChart } from "./lazy-chart.tsx";

interface ChartSectionProps {
  title: string;
  description?: ReactNode;
  chart: ChartProps;
  /** The same figures as a table. */
  children: ReactNode;
}

export function ChartSection({ title, description, chart, children }: ChartSectionProps) {
  const [showsTable, { toggle }] = useDisclosure();
  const other = showsTable ? "Show chart" : "Show table";
  return (
    <Section
      flush
      title={title}
      description={description}
      actions={
        <Button
          variant="subtle"
          color="gray"
          size="compact-xs"
          aria-label={`${other}: ${title}`}
          onClick={toggle}
        >
          {other}
        </Button>
      }
    >
      {showsTable ? (
        children
      ) : (
        <LazyChart {...chart} label={`${title}, as a chart. Its table has the figures.`} />
      )}
    </Section>
  );
}
