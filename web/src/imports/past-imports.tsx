import { Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { live } from "../api/queries.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatCount } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/section.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { ImportBadge } from "./import-report.tsx";
import { UndoButton } from "./undo.tsx";

type Summary = Schemas["ImportSummary"];

function count(title: string, of: "rows" | "created" | "updated" | "casesOpened" | "rejectedRows") {
  return { title, align: "right", cell: (summary: Summary) => formatCount(summary[of]) } as const;
}

const columns: Column<Summary>[] = [
  {
    title: "File",
    cell: ({ id, fileName }) => (
      <TextLink to="/imports/$id" params={{ id }} fw={600}>
        {fileName}
      </TextLink>
    ),
    note: ({ startedAt, feed }) => (
      <>
        {feed && `${feed.name} · `}
        <Timestamp at={startedAt} />
      </>
    ),
  },
  {
    title: "Outcome",
    cell: (summary) => (
      <Group gap={6}>
        <ImportBadge {...summary} />
        <UndoButton summary={summary} size="compact-xs" />
      </Group>
    ),
    note: ({ undone }) =>
      undone && (
        <>
          By {undone.by.name}, <Timestamp at={undone.at} relative />
        </>
      ),
  },
  count("Rows", "rows"),
  count("New", "created"),
  count("Updated", "updated"),
  count("Cases opened", "casesOpened"),
  count("Rows rejected", "rejectedRows"),
];

export function PastImports() {
  const imports = useQuery({
    queryKey: ["imports"],
    queryFn: () => answerOf(api.GET("/api/v1/imports")),
    ...live,
  });
  return (
    <Section flush title="Recent imports">
      <Loaded query={imports}>
        {({ items }) =>
          items.length === 0 ? (
            <Text size="sm" c="dimmed" px="md" pb="md">
              Nothing has been imported yet.
            </Text>
          ) : (
            <DataTable
              label="Recent imports"
              rows={items}
              columns={columns}
              keyOf={({ id }) => id}
              pageSize={10}
              minWidth={760}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
