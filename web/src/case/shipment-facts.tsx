import { Spoiler, Table } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatCount, formatMoney, formatStated, words } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Section } from "../ui/section.tsx";

export function ShipmentFacts({ shown }: { shown: Schemas["Case"] }) {
  const { shipment } = shown;
  const lines = shipment.lines.map(({ item, units, promisedBy }, index) => [
    item ?? `Line ${index + 1}`,
    formatCount(units),
    formatStated(promisedBy),
  ]);

  return (
    <Section title="Shipment">
      <Facts>
        <Fact label="Reference">{shipment.reference}</Fact>
        {shipment.identifiers.map(({ type, value }) => (
          <Fact key={`${type} ${value}`} label={words(type)}>
            {value}
          </Fact>
        ))}
        <Fact label="Carrier">{shipment.carrier}</Fact>
        <Fact label="Vessel">
          {shown.incident && (
            <TextLink to="/" search={{ incident: shown.incident }}>
              {shown.incident}
            </TextLink>
          )}
        </Fact>
        <Fact label="Mode">{shipment.mode}</Fact>
        <Fact label="Dates are in">{shipment.timeZone}</Fact>
        <Fact label="Recovery spend">{formatMoney(shown.shipmentSpend)}</Fact>
      </Facts>
      <Spoiler maxHeight={220} showLabel="Show every line" hideLabel="Show fewer" mt="sm">
        <Table
          horizontalSpacing={4}
          data={{ head: ["Item", "Units", "Promised by"], body: lines }}
        />
      </Spoiler>
    </Section>
  );
}
