import { Paper, SegmentedControl } from "@mantine/core";
import { IconCircleCheck } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answerOf, api } from "../api/client.ts";
import { live } from "../api/queries.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { byCursor, LoadMore } from "../ui/load-more.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { QueueTable } from "./queue-table.tsx";

const views = {
  "Needs attention": { needsAttention: "true" },
  Resolved: { status: "resolved" },
  Closed: { status: "closed" },
} as const;
type View = keyof typeof views;

export function QueuePage() {
  const [view, setView] = useState<View>("Needs attention");
  const cases = useInfiniteQuery({
    queryKey: ["queue", view],
    queryFn: ({ pageParam: cursor }) =>
      answerOf(api.GET("/api/v1/cases", { params: { query: { ...views[view], cursor } } })),
    ...byCursor,
    ...live,
  });

  return (
    <Page
      title="Queue"
      description="Shipments that will miss their promise. Unsettled bookings come first."
      actions={
        <SegmentedControl
          aria-label="View"
          data={Object.keys(views)}
          value={view}
          onChange={(chosen) => setView(chosen as View)}
        />
      }
    >
      <Paper>
        <Loaded query={cases}>
          {({ pages }) =>
            pages[0]?.total === 0 ? (
              <EmptyState icon={IconCircleCheck} title="Nothing here">
                A case opens when a shipment's ETA passes its promise, or someone reports an
                exception.
              </EmptyState>
            ) : (
              <QueueTable cases={pages.flatMap(({ items }) => items)} />
            )
          }
        </Loaded>
        <LoadMore list={cases} />
      </Paper>
    </Page>
  );
}
