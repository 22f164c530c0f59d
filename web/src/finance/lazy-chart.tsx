import { Box, Skeleton } from "@mantine/core";
import { lazy, Suspense } from "react";
import type { ChartProps } from "./charts.tsx";

const Chart = lazy(() => import("./charts.tsx"));

/** A picture of figures that a table gives in full. */
export function LazyChart({ label, ...chart }: ChartProps & { label: string }) {
  return (
    <Box role="img" aria-label={label} px="md" pb="md" style={{ overflow: "hidden" }}>
      <Suspense fallback={<Skeleton h={chart.height} />}>
        <Chart {...chart} />
      </Suspense>
    </Box>
  );
}

export function heightOfBars(count: number): number {
  return 40 + 32 * count;
}
