import { Badge, type MantineBreakpoint, Table, Text } from "@mantine/core";
import { IconShip } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client.ts";
import { counted, formatMoney, formatRoute, formatStated, words } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { costOfMissing } from "./deadline.ts";
import { MailSigns } from "./mail-signs.tsx";
import { SnoozeBadge, StageBadge, StatusBadge, troubleOf } from "./stage.tsx";

type Row = Schemas["QueueRow"];

const unbroken = { whiteSpace: "nowrap" } as const;

export function CaseCells({ row }: { row: Row }) {
  const { id, risk } = row;
  const promise = risk.exposures[0]?.promisedBy;
  const card = row.proposals.findLast(({ status }) => status === "ready_for_human_approval");

  return (
    <>
      <Cell note={row.shipmentReference}>
        <TextLink to="/cases/$id" params={{ id }} fw={600} style={unbroken}>
          {id}
        </TextLink>
      </Cell>
      <Cell note={row.owner?.name}>
        {row.stage === "done" ? <StatusBadge {...row} /> : <StageBadge {...row} />}{" "}
        <SnoozeBadge {...row} />
        <MailSigns row={row} />
        <NarrowUrgency loss={row.lossOfWaiting} deadline={row.deadline} />
      </Cell>
      <Cell from="md" note={row.customers.join(", ")}>
        {formatRoute(row)}
      </Cell>
      <Cell from="lg" note={promise && (risk.eta ? `ETA ${formatStated(risk.eta)}` : "No ETA")}>
        {promise && formatStated(promise)}
      </Cell>
      <AtRisk units={risk.units} loss={row.lossOfWaiting} risk={risk} />
      {card ? (
        <Cell from="md" note={`Proposed by ${card.proposed.by.name}`}>
          <TextLink to="/proposals/$id" params={{ id: card.id }}>
            Open the card, {formatMoney(card.action.cost)}
          </TextLink>
        </Cell>
      ) : (
        <BestOption row={row} />
      )}
    </>
  );
}

export function IncidentCells({ row, incident }: { row: Row; incident: Schemas["Incident"] }) {
  return (
    <>
      <Cell note={counted(incident.cases, "case")}>
        <TextLink from="/" to="/" search={(now) => ({ ...now, incident: incident.name })} fw={600}>
          {incident.name}
        </TextLink>
      </Cell>
      <Cell>
        <Badge color="cyan" leftSection={<IconShip size={12} />}>
          Incident
        </Badge>
        <MailSigns row={row} />
        <NarrowUrgency loss={incident.lossOfWaiting} deadline={row.deadline} />
      </Cell>
      <Cell from="md">{formatRoute(row)}</Cell>
      <Cell from="lg" note={row.risk.eta && `ETA ${formatStated(row.risk.eta)}`} />
      <AtRisk units={incident.units} loss={incident.lossOfWaiting} risk={row.risk} />
      <BestOption row={row} />
    </>
  );
}

/** What the hidden columns would say, for a screen too narrow to show them. */
function NarrowUrgency({
  loss,
  deadline,
}: {
  loss: Row["lossOfWaiting"];
  deadline: Row["deadline"];
}) {
  return (
    <Text component="div" size="xs" c="dimmed" hiddenFrom="xs">
      {loss && <div>{formatMoney(loss)} at risk</div>}
      {deadline && (
        <div>
          Expires <Timestamp at={deadline.at} relative />
        </div>
      )}
    </Text>
  );
}

function AtRisk(props: { units: number; loss: Row["lossOfWaiting"]; risk: Row["risk"] }) {
  const { units, loss, risk } = props;
  if (units === 0) return <Cell from="xs" note="None" />;
  return (
    <Cell
      from="xs"
      note={[loss && counted(units, "unit"), troubleOf(risk)].filter(Boolean).join(" · ")}
    >
      {loss ? formatMoney(loss) : counted(units, "unit")}
    </Cell>
  );
}

function BestOption({ row: { options, recommendation, deadline, stage } }: { row: Row }) {
  const best = options.find(({ id }) => id === recommendation.optionId);
  const isDeciding = stage === "ready_to_propose";
  if (!best || !deadline || !isDeciding) {
    return <Cell from="md">{stage === "better_to_wait" && "Wait"}</Cell>;
  }
  return (
    <Cell from="md" note={costOfMissing(deadline)}>
      {words(best.mode)}, {formatMoney(best.cost)} ·{" "}
      <Text span inherit fw={600} style={unbroken}>
        expires <Timestamp at={deadline.at} relative />
      </Text>
    </Cell>
  );
}

interface CellProps {
  /** The narrowest screen that has room for it. */
  from?: MantineBreakpoint;
  note?: ReactNode;
  children?: ReactNode;
}

function Cell({ from, note, children }: CellProps) {
  return (
    <Table.Td visibleFrom={from}>
      {children}
      <Text size="xs" c="dimmed" lineClamp={2}>
        {note}
      </Text>
    </Table.Td>
  );
}
