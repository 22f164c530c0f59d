import { Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client.ts";
import { counted, formatMoney, formatRoute, formatStated } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Moment } from "../ui/moment.tsx";
import { StageBadge, StatusBadge, troubleOf } from "./stage.tsx";

type Summary = Schemas["CaseSummary"];

export function QueueTable({ cases }: { cases: Summary[] }) {
  return (
    <Table.ScrollContainer minWidth={920} type="native">
      <Table highlightOnHover horizontalSpacing="md" verticalSpacing="sm">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Case</Table.Th>
            <Table.Th>Stage</Table.Th>
            <Table.Th>Route</Table.Th>
            <Table.Th>At risk</Table.Th>
            <Table.Th>Promise</Table.Th>
            <Table.Th>Recommendation</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {cases.map((summary) => (
            <Row key={summary.id} summary={summary} />
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

function Row({ summary }: { summary: Summary }) {
  const { id, risk, recommendation } = summary;
  const promise = risk.exposures[0]?.promisedBy;
  const best = summary.options.find((option) => option.id === recommendation.optionId);

  return (
    <Table.Tr>
      <Cell note={summary.shipmentReference}>
        <TextLink to="/cases/$id" params={{ id }} fw={600}>
          {id}
        </TextLink>
      </Cell>
      <Cell>
        {summary.stage === "done" ? <StatusBadge {...summary} /> : <StageBadge {...summary} />}
      </Cell>
      <Cell note={summary.customers.join(", ")}>{formatRoute(summary)}</Cell>
      <Cell note={risk.units > 0 && troubleOf(risk)}>{counted(risk.units, "unit")}</Cell>
      <Cell note={risk.eta ? `ETA ${formatStated(risk.eta)}` : "No ETA"}>
        {promise && formatStated(promise)}
      </Cell>
      <Cell
        note={
          best && (
            <>
              Quote expires <Moment at={best.expiresAt} relative />
            </>
          )
        }
      >
        {best && `${best.mode}, ${formatMoney(best.cost)}`}
        {summary.stage === "better_to_wait" && "Wait"}
      </Cell>
    </Table.Tr>
  );
}

function Cell({ note, children }: { note?: ReactNode; children: ReactNode }) {
  return (
    <Table.Td>
      {children}
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </Table.Td>
  );
}
