import { Alert, Badge, Progress, Stack, Text } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { EventTally } from "../tracking/event-tally.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatCount } from "../ui/format.ts";
import { ButtonLink } from "../ui/links.tsx";
import { Section } from "../ui/section.tsx";
import { Faults } from "./faults.tsx";

type Summary = Schemas["ImportSummary"];

export function useImport(id: string) {
  return useQuery({
    queryKey: ["imports", id],
    queryFn: () => answerOf(api.GET("/api/v1/imports/{id}", byId(id))),
    refetchInterval: ({ state }) => state.data?.status === "running" && 400,
  });
}

const statuses = {
  running: { label: "Importing", color: "brand" },
  done: { label: "Imported", color: "teal" },
  rejected: { label: "Not imported", color: "red" },
  interrupted: { label: "Stopped part-way", color: "red" },
};

function statusOf({ status, code }: Summary) {
  return statuses[code === "interrupted" ? code : status];
}

export function ImportBadge(summary: Summary) {
  const { label, color } = statusOf(summary);
  return <Badge color={color}>{label}</Badge>;
}

type Counts = Pick<
  Summary,
  "rows" | "created" | "updated" | "unchanged" | "casesOpened" | "rejectedRows" | "tracking"
>;

export function Tally({ counts, casesLabel }: { counts: Counts; casesLabel: string }) {
  const { tracking } = counts;
  if (tracking) return <EventTally {...counts} tracking={tracking} casesLabel={casesLabel} />;
  return (
    <Facts tiles>
      <Fact label="Rows">{formatCount(counts.rows)}</Fact>
      <Fact label="New shipments">{formatCount(counts.created)}</Fact>
      <Fact label="Updated">{formatCount(counts.updated)}</Fact>
      <Fact label="Unchanged">{formatCount(counts.unchanged)}</Fact>
      <Fact label={casesLabel}>{formatCount(counts.casesOpened)}</Fact>
      <Fact label="Rows rejected">
        <Text span inherit c={counts.rejectedRows > 0 ? "red" : undefined}>
          {formatCount(counts.rejectedRows)}
        </Text>
      </Fact>
    </Facts>
  );
}

export function ImportReport({ report }: { report: Schemas["Import"] }) {
  const { status, progress, reason } = report;
  return (
    <>
      <Section
        title={statusOf(report).label}
        description={status === "running" && "It goes on if you leave this page."}
        actions={
          status === "done" && (
            <>
              <ButtonLink to="/shipments" variant="default">
                See the shipments
              </ButtonLink>
              <ButtonLink to="/">Go to the queue</ButtonLink>
            </>
          )
        }
      >
        <Stack>
          {status === "running" && (
            <div>
              <Progress
                aria-label="Shipments recorded"
                value={(100 * progress.done) / (progress.total || 1)}
              />
              <Text size="sm" c="dimmed" mt={4}>
                {formatCount(progress.done)} of {formatCount(progress.total)}
              </Text>
            </div>
          )}
          {reason && (
            <Alert color="red" icon={<IconAlertCircle />}>
              {reason}
            </Alert>
          )}
          {(status !== "rejected" || progress.done > 0) && (
            <Tally counts={report} casesLabel="Cases opened" />
          )}
        </Stack>
      </Section>
      <Faults {...report} />
    </>
  );
}
