import { Box, Group, NativeSelect } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { formatMoney } from "../ui/format.ts";
import { MoneyInput, typedMoney } from "../ui/money-input.tsx";

export type LatenessCost = NonNullable<Schemas["Shipment"]["lines"][number]["latenessCost"]>;

const bases = { per_unit: "a unit", per_day: "a day", fixed: "once" };

export function formatLatenessCost({ amount, basis }: LatenessCost): string {
  return `${formatMoney(amount)} ${bases[basis]}`;
}

export function blankCost(currency: string): LatenessCost {
  return { basis: "per_unit", amount: { amount: "", currency } };
}

/** Null where the amount was left blank. */
export function typedCost({ basis, amount }: LatenessCost): LatenessCost | null {
  return amount.amount.trim() ? { basis, amount: typedMoney(amount) } : null;
}

interface LatenessCostInputProps {
  required?: boolean;
  value: LatenessCost;
  onChange(value: LatenessCost): void;
}

export function LatenessCostInput({ required, value, onChange }: LatenessCostInputProps) {
  return (
    <Group gap={6} wrap="nowrap" align="flex-start" flex="2 1 290px">
      <Box flex={1} miw={0}>
        <MoneyInput
          label="Cost of lateness"
          required={required}
          data-autofocus
          value={value.amount}
          onChange={(amount) => onChange({ ...value, amount })}
        />
      </Box>
      <NativeSelect
        label="Charged"
        flex="0 0 92px"
        data={Object.entries(bases).map(([basis, label]) => ({ value: basis, label }))}
        value={value.basis}
        onChange={({ target }) => onChange({ ...value, basis: target.value as keyof typeof bases })}
      />
    </Group>
  );
}
