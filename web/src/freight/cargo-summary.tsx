import { Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { counted, formatCount } from "../ui/format.ts";

export type FreightCargo = Schemas["FreightCargo"];
export type Package = NonNullable<FreightCargo["packages"]>[number];

export function formatMeasure(figure: number | undefined, unit: string): string | undefined {
  return figure
    ? `${figure.toLocaleString("en", { maximumFractionDigits: 6 })} ${unit}`
    : undefined;
}

export function formatSize({ lengthCm, widthCm, heightCm }: Omit<Package, "count">): string {
  return `${lengthCm} × ${widthCm} × ${heightCm} cm`;
}

function formatPackages({ packages, packageCount }: FreightCargo): string | undefined {
  const sizes = packages?.map((each) => `${formatCount(each.count)} of ${formatSize(each)}`);
  return sizes?.join(", ") ?? (packageCount ? counted(packageCount, "package") : undefined);
}

/** For a cell of a table. */
export function cargoInBrief(cargo: FreightCargo): string {
  const { weightKg, volumeM3, dangerousGoods } = cargo;
  const figures = [formatMeasure(weightKg, "kg"), formatMeasure(volumeM3, "m³")];
  return [...figures, formatPackages(cargo), dangerousGoods].filter(Boolean).join(" · ");
}

export function FreightCargoSummary({ cargo }: { cargo: FreightCargo }) {
  const { weightKg, volumeM3, dangerousGoods, pickupAt } = cargo;
  if (Object.values(cargo).every((value) => value === undefined)) {
    return (
      <Text size="sm" c="dimmed">
        No weight or size is known yet.
      </Text>
    );
  }
  return (
    <Facts>
      <Fact label="Gross weight">{formatMeasure(weightKg, "kg") ?? "Not known"}</Fact>
      <Fact label="Volume">{formatMeasure(volumeM3, "m³")}</Fact>
      <Fact label="Packages">{formatPackages(cargo)}</Fact>
      <Fact label="Dangerous goods">{dangerousGoods === false ? "No" : dangerousGoods}</Fact>
      <Fact label="Pick up at">{pickupAt}</Fact>
    </Facts>
  );
}
