import { Group } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { WholeNumberInput } from "../shipments/shipment-fields.tsx";
import { MoneyInput, typedMoney } from "../ui/money-input.tsx";

/** What the rest of a journey costs and takes, as it is being typed. */
export interface TypedLegs {
  cost?: Schemas["Money"];
  days?: number | string;
}

export function missingLegsOf({ cost, days = "" }: TypedLegs) {
  if (!cost?.amount.trim() || days === "") return undefined;
  return { cost: typedMoney(cost), days: Number(days) };
}

interface MissingLegsFieldsProps {
  value: TypedLegs;
  required?: boolean;
  onChange(legs: TypedLegs): void;
}

/** Either figure makes the other required. */
export function MissingLegsFields({ value, required, onChange }: MissingLegsFieldsProps) {
  const { cost, days = "" } = value;
  const isRequired = required || Boolean(cost?.amount.trim()) || days !== "";
  return (
    <Group gap="xs" align="flex-start">
      <MoneyInput
        label="Cost of the rest"
        flex="2 1 190px"
        required={isRequired}
        value={cost}
        onChange={(typed) => onChange({ days, cost: typed })}
      />
      <WholeNumberInput
        label="Days it adds"
        flex="1 1 90px"
        required={isRequired}
        value={days}
        onChange={(typed) => onChange({ cost, days: typed })}
      />
    </Group>
  );
}
