import { Group, NativeSelect, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";

type Money = Schemas["Money"];

interface MoneyInputProps {
  label: string;
  description?: string;
  required?: boolean;
  error?: ReactNode;
  value?: Money;
  onChange(value: Money): void;
}

export function MoneyInput({ value, onChange, ...input }: MoneyInputProps) {
  const { policy } = useWorkspace();
  const { amount, currency } = value ?? { amount: "", currency: policy.currency };
  const usual = [policy.currency, ...Object.keys(policy.exchangeRates)];
  const currencies = new Set([...usual, currency, ...Intl.supportedValuesOf("currency")]);

  return (
    <TextInput
      {...input}
      inputMode="decimal"
      autoComplete="off"
      pattern={amountPattern}
      title="An amount such as 4200 or 4,200.50"
      value={amount}
      onChange={({ target }) => onChange({ amount: target.value, currency })}
      inputContainer={(field) => (
        <Group gap={6} wrap="nowrap" align="flex-start" grow preventGrowOverflow={false}>
          {field}
          <NativeSelect
            aria-label="Currency"
            data={[...currencies]}
            value={currency}
            onChange={({ target }) => onChange({ amount, currency: target.value })}
            flex="0 0 84px"
            mt={input.description ? 5 : 0}
          />
        </Group>
      )}
    />
  );
}

// "4.200" is refused: it is four thousand to some, and four to others. "4200.125" is not in doubt.
const amountPattern = String.raw`\s*(?![1-9]\d{0,2}\.\d\d0\s*$)(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?\s*`;

/** What was typed, as the API takes it. */
export function typedMoney({ amount, currency }: Money): Money {
  return { amount: amount.trim().replaceAll(",", ""), currency };
}
