import { Grid, Group, Modal, Paper, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { formatDailyCost } from "../free-time/wording.ts";
import { troubleOf } from "../queue/stage.tsx";
import {
  countingClaim,
  Disagreement,
  EtaAccount,
  isEtaWithdrawn,
} from "../shipments/eta-account.tsx";
import { OtherWords, SaidBy, SourcesTable } from "../shipments/sources.tsx";
import { TakeBacks } from "../shipments/take-backs.tsx";
import { useSourceOf } from "../shipments/use-sources.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { counted, formatCount, formatMoney, formatStated } from "../ui/format.ts";
import { EtaTimeline } from "./eta-timeline.tsx";
import { basisOf } from "./loss-parts.tsx";

export function Situation({ shown }: { shown: Schemas["Case"] }) {
  const { risk, shipment } = shown;
  const promises =
    risk.units > 0 ? risk.exposures : shipment.lines.map((line) => ({ ...line, lineId: line.id }));
  const [earliest] = promises.toSorted((a, b) => a.promisedBy.localeCompare(b.promisedBy, "en"));
  const promise = earliest?.promisedBy;
  const bookings = [...shown.earlierBookings, ...shown.bookings];
  const rebookings = bookings.filter(({ carries }) =>
    carries.some(({ lineId }) => lineId === earliest?.lineId),
  );
  // With nothing at risk, a booking that lands too late has been replaced.
  const relied = bookings.filter(({ missesPromise }) => !missesPromise || risk.units > 0);
  const landings = relied.flatMap(({ lands }) => lands ?? []).sort();
  const lastLanding = landings.at(-1);
  const isEtaVoid = !risk.eta && shipment.eta !== null && risk.exceptions.length > 0;
  const missingEta = isEtaWithdrawn(shipment) ? "Withdrawn" : "Not known";
  const noEta = isEtaVoid ? "No longer valid" : missingEta;
  const recovered = risk.unitsRecovered > 0 && `, ${formatCount(risk.unitsRecovered)} rebooked`;

  return (
    <Paper component="section" aria-label="Situation" p="md">
      <Grid gap="lg" align="center">
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Facts tiles>
            <Fact label="At risk" note={`Of ${formatCount(shipment.units)}${recovered || ""}`}>
              {counted(risk.units, "unit")}
            </Fact>
            <CostOfWaiting shown={shown} />
            <Fact label="Promised by" note={shown.customers.join(", ")}>
              {promise && formatStated(promise)}
            </Fact>
            <Fact label="Shipment's ETA" note={shown.status !== "closed" && troubleOf(risk)}>
              {risk.eta ? formatStated(risk.eta) : noEta}
            </Fact>
            <Fact
              label="Rebooked goods land"
              note={landings.length > 1 && `The last of ${landings.length} bookings`}
            >
              {lastLanding && formatStated(lastLanding)}
            </Fact>
          </Facts>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 8 }}>
          {promise && <EtaTimeline {...{ promise, shipment, rebookings, isEtaVoid }} />}
        </Grid.Col>
      </Grid>
      <Stack gap="xs" mt="sm">
        <Sources shipment={shipment} lineId={earliest?.lineId} />
        <Disagreement shipment={shipment} />
        <TakeBacks shipment={shipment} />
      </Stack>
    </Paper>
  );
}

/** A container's charges are known even where the cost of being late is not. */
function CostOfWaiting({ shown }: { shown: Schemas["Case"] }) {
  const { lossOfWaiting, lossParts, freeTime } = shown;
  const charges =
    freeTime?.costSoFar && Number(freeTime.costSoFar.amount) > 0 ? freeTime.costSoFar : null;
  const daily = freeTime && formatDailyCost(freeTime);
  const isUnpriced = freeTime?.isDue && !freeTime.isChargedElsewhere && !daily;
  const notes = [
    lossOfWaiting && (lossParts.length > 0 || !freeTime) && basisOf(lossParts),
    lossOfWaiting &&
      lossParts.length > 0 &&
      charges &&
      `Includes ${formatMoney(charges)} of ${freeTime?.kind}`,
    !lossOfWaiting && lossParts.length > 0 && charges && "The cost of being late is not known",
    daily && `Plus ${daily}`,
    isUnpriced && `Plus ${freeTime.kind}, for which there is no tariff`,
  ];
  const least = charges && `At least ${formatMoney(charges)}`;

  return (
    <Fact label="Cost of waiting" note={notes.filter(Boolean).join(". ")}>
      {lossOfWaiting ? formatMoney(lossOfWaiting) : (least ?? "Not known")}
    </Fact>
  );
}

/** Shows where the ETA and the promise came from, with a link to the other sources. */
function Sources({ shipment, lineId }: { shipment: Schemas["Shipment"]; lineId?: string }) {
  const promise = useSourceOf(shipment, "promisedBy", lineId);
  // The timeline has the sum already.
  const isSum = countingClaim(shipment)?.via !== undefined;
  return (
    <Group justify="space-between" align="flex-end" gap="xs">
      <Text component="div" size="xs" c="dimmed" flex="1 1 300px" miw={0}>
        {promise && (
          <div>
            Promise from <SaidBy {...promise} />
            <OtherWords {...promise} />
          </div>
        )}
        {!isSum && <EtaAccount shipment={shipment} size="xs" />}
      </Text>
      <ModalButton label="Where each value came from" variant="subtle" size="compact-xs">
        {(close) => (
          <Modal
            opened
            title={`Where each value of ${shipment.reference} came from`}
            size="xl"
            onClose={close}
            styles={{ title: { fontWeight: 650 }, body: { paddingInline: 0 } }}
          >
            <SourcesTable shipment={shipment} />
          </Modal>
        )}
      </ModalButton>
    </Group>
  );
}
