import { Alert, Grid, Paper } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { troubleOf } from "../queue/stage.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { counted, formatCount, formatMoney, formatStated } from "../ui/format.ts";
import { EtaTimeline } from "./eta-timeline.tsx";
import { basisOf } from "./loss-parts.tsx";

export function Situation({ shown }: { shown: Schemas["Case"] }) {
  const { risk, shipment, lossOfWaiting } = shown;
  const promises = risk.units > 0 ? risk.exposures : shipment.lines;
  const [promise] = promises.map(({ promisedBy }) => promisedBy).sort();
  const recovered = risk.unitsRecovered > 0 && `, ${formatCount(risk.unitsRecovered)} recovered`;

  return (
    <Paper component="section" aria-label="Situation" p="md">
      <Grid gap="lg" align="center">
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Facts tiles>
            <Fact label="At risk" note={`Of ${formatCount(shipment.units)}${recovered || ""}`}>
              {counted(risk.units, "unit")}
            </Fact>
            <Fact label="Cost of waiting" note={lossOfWaiting && basisOf(shown.lossParts)}>
              {lossOfWaiting ? formatMoney(lossOfWaiting) : "Not known"}
            </Fact>
            <Fact label="Promised by" note={shown.customers.join(", ")}>
              {promise && formatStated(promise)}
            </Fact>
            <Fact label="Shipment's ETA" note={shown.status !== "closed" && troubleOf(risk)}>
              {risk.eta ? formatStated(risk.eta) : "Not known"}
            </Fact>
          </Facts>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 8 }}>
          {promise && <EtaTimeline promise={promise} shipment={shipment} />}
        </Grid.Col>
      </Grid>
      {shipment.sourcesDisagree && (
        <Alert color="yellow" mt="sm" py="xs" role="note">
          The sources disagree about the ETA. The most recent one counts.
        </Alert>
      )}
    </Paper>
  );
}
