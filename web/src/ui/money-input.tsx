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
      title="An amount such as 4200, 4,200.50 or 4200,50"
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
const withPoint = String.raw`(?![1-9]\d{0,2}\.\d\d0\s*$)(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?`;
// A comma before one or two digits is a decimal one. Before three it parts thousands, as we show them.
const withComma = String.raw`(\d+|[1-9]\d{0,2}([. ]\d{3})+),\d{1,2}`;
export const amountPattern = String.raw`\s*(${withPoint}|${withComma})\s*`;

/** Converts a typed amount to the form that the API takes. */
export function typedMoney({ amount, currency }: Money): Money {
  return { amount: typedDecimal(amount), currency };
}

/** "4.200,50" and "4,200.50" as "4200.50". */
export function typedDecimal(figure: string): string {
  const typed = figure.trim();
  const hasComma = new RegExp(`^${withComma}$`).test(typed);
  return hasComma ? typed.replace(/[. ]/g, "").replace(",", ".") : typed.replaceAll(",", "");
}
