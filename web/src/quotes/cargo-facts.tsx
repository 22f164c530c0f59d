import type { Schemas } from "../api/client.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { counted, formatCount, formatMoney } from "../ui/format.ts";

const listed = (...pieces: (string | undefined)[]) => pieces.filter(Boolean).join(", ");

/** Every field is shown, since on a card this is what a person approves. */
export function CargoFacts({ cargo }: { cargo: Schemas["Cargo"] }) {
  const { units, from, to, weight, size, contents, customs, ocean } = cargo;
  const measures = listed(
    counted(units, "unit"),
    weight && `${formatCount(weight.value)} ${weight.unit}`,
    size && `${size.length} × ${size.width} × ${size.height} ${size.unit}`,
  );

  return (
    <Facts>
      {from && <PartyFact label="From" party={from} />}
      {to && <PartyFact label="To" party={to} />}
      <Fact label="Goods" note={contents}>
        {measures}
      </Fact>
      {customs && (
        <Fact label="Customs" note={customs.exportDeclaration}>
          {formatMoney(customs.value)}, HS {customs.hsCode}, made in {customs.originCountry}
        </Fact>
      )}
      {ocean && (
        <Fact label="By sea" note={ocean.serviceContract && `Contract ${ocean.serviceContract}`}>
          {ocean.containers} × {ocean.containerType}, {ocean.loadingPort} → {ocean.dischargePort}
        </Fact>
      )}
    </Facts>
  );
}

function PartyFact({ label, party }: { label: string; party: Schemas["Party"] }) {
  const { company, street, unit, city, region, postalCode, country } = party;
  return (
    <Fact label={label} note={listed(party.name, party.phone, party.email)}>
      {listed(company, street, unit, city, region, postalCode, country)}
    </Fact>
  );
}
