import { Badge, Text } from "@mantine/core";
import { IconShip } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client.ts";
import { rewordRuling } from "../case/quote-names.ts";
import { Cell, Goods, InBrief } from "../find/cells.tsx";
import { Matched } from "../find/matched.tsx";
import { lateness } from "../find/wording.ts";
import { DueTime, Owner, StakeLine } from "../steps/step-facts.tsx";
import { counted, formatMoney, formatRoute, formatStated, inViewersZone } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { costOfMissing } from "./deadline.ts";
import { MailSigns } from "./mail-signs.tsx";
import { SnoozeBadge, StageBadge, StatusBadge, troubleOf } from "./stage.tsx";

type Row = Schemas["QueueRow"];

const shownAnyway = ["case", "reference"];

export function CaseCells({ row }: { row: Row }) {
  const { id, risk } = row;
  const promise = risk.exposures[0]?.promisedBy;
  const due = row.nextStep && <DueTime step={row.nextStep} />;
  const owner = (row.nextStep || row.owner) && <Owner {...row} />;

  return (
    <>
      <Cell>
        <TextLink to="/cases/$id" params={{ id }} fw={600}>
          {id}
        </TextLink>
        <Text size="xs" c="dimmed" lineClamp={2}>
          {row.shipmentReference}
        </Text>
        <Matched matched={row.matched.filter(({ kind }) => !shownAnyway.includes(kind))} />
        <InBrief row={row} hiddenFrom="lg" />
      </Cell>
      <Cell>
        {(row.status !== "detected" || row.isKeptForClaim) && <StatusBadge {...row} />}{" "}
        <StageBadge {...row} /> <SnoozeBadge {...row} />
        <Step row={row} />
        <NarrowFacts loss={row.lossOfWaiting} due={due} owner={owner} />
      </Cell>
      <Cell from="md" note={owner}>
        {due}
      </Cell>
      <Goods row={row} from="lg" />
      <Cell from="lg" note={row.customers.join(", ")}>
        {formatRoute(row)}
      </Cell>
      <Cell from="lg" note={promise && (risk.eta ? `ETA ${formatStated(risk.eta)}` : "No ETA")}>
        {lateness(row.daysLate)}
        <Text size="xs" c="dimmed">
          {promise && `Promised ${formatStated(promise)}`}
        </Text>
      </Cell>
      {row.isKeptForClaim ? (
        <Cell from="xs" note="The claim" />
      ) : (
        <AtRisk units={risk.units} loss={row.lossOfWaiting} risk={risk} />
      )}
    </>
  );
}

export function IncidentCells({ row, incident }: { row: Row; incident: Schemas["Incident"] }) {
  const due = row.nextStep && <DueTime step={row.nextStep} />;
  return (
    <>
      <Cell note={counted(incident.cases, "case")}>
        <TextLink to="/incident" search={{ name: incident.name }} fw={600}>
          {incident.name}
        </TextLink>
      </Cell>
      <Cell>
        <Badge color="cyan" leftSection={<IconShip size={12} />}>
          Incident
        </Badge>
        <Step row={row} isFirstOfMany />
        <NarrowFacts loss={incident.lossOfWaiting} due={due} />
      </Cell>
      <Cell from="md">{due}</Cell>
      <Cell from="lg" note="Several shipments" />
      <Cell from="lg">{formatRoute(row)}</Cell>
      <Cell from="lg" note={row.risk.eta && `ETA ${formatStated(row.risk.eta)}`}>
        {lateness(row.daysLate)}
        <Text size="xs" c="dimmed">
          For the most urgent
        </Text>
      </Cell>
      <AtRisk units={incident.units} loss={incident.lossOfWaiting} risk={row.risk} />
    </>
  );
}

function Step({ row, isFirstOfMany }: { row: Row; isFirstOfMany?: boolean }) {
  const { nextStep: step, deadline } = row;
  const claimDeadline = step?.stakes.find(({ kind }) => kind === "right") ?? null;
  return (
    <>
      {step && (
        <Text size="sm" fw={step.isWaiting ? undefined : 600}>
          {isFirstOfMany && `${row.shipmentReference}: `}
          {step.kind === "decide_card" && step.subjectId ? (
            <TextLink to="/proposals/$id" params={{ id: step.subjectId }} inherit>
              {step.title}
            </TextLink>
          ) : (
            step.title
          )}
        </Text>
      )}
      {step?.detail &&
        (step.kind === "propose" || row.blocked || !step.stake) &&
        step.kind !== "settle_booking" && (
          <Text size="xs" c="dimmed" lineClamp={row.blocked ? 4 : 2}>
            {inViewersZone(rewordRuling(step.detail, row.options))}
          </Text>
        )}
      {step && <StakeLine stake={step.stake} size="xs" />}
      {step?.kind === "propose" && step.stake?.kind === "quote" && deadline && (
        <Text size="xs" c="dimmed">
          {costOfMissing(deadline)}
        </Text>
      )}
      {step?.stake?.kind !== "right" && <StakeLine stake={claimDeadline} size="xs" />}
      <MailSigns row={row} />
    </>
  );
}

interface NarrowFactsProps {
  loss: Row["lossOfWaiting"];
  due: ReactNode;
  owner?: ReactNode;
}

/** What the hidden columns would say, for a screen too narrow to show them. */
function NarrowFacts({ loss, due, owner }: NarrowFactsProps) {
  return (
    <Text component="div" size="xs" c="dimmed" hiddenFrom="md">
      {loss && (
        <Text inherit hiddenFrom="xs">
          {formatMoney(loss)} at risk
        </Text>
      )}
      {due} {owner && <div>{owner}</div>}
    </Text>
  );
}

function AtRisk(props: { units: number; loss: Row["lossOfWaiting"]; risk: Row["risk"] }) {
  const { units, loss, risk } = props;
  if (units === 0 && loss && Number(loss.amount) > 0) {
    return (
      <Cell from="xs" note="Charges so far">
        {formatMoney(loss)}
      </Cell>
    );
  }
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
