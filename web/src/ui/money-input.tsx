import { Group, NativeSelect, TextInput, type TextInputProps } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";

type Money = Schemas["Money"];

interface MoneyInputProps extends Omit<TextInputProps, "value" | "onChange"> {
  value?: Money;
  onChange(value: Money): void;
}

export function MoneyInput(props: MoneyInputProps) {
  const { policy } = useWorkspace();
  return <AmountInput usual={[policy.currency, ...Object.keys(policy.exchangeRates)]} {...props} />;
}

interface AmountInputProps extends MoneyInputProps {
  /** The currencies to list first. */
  usual: [string, ...string[]];
}

/** It reads no workspace, so a page with no login can use it. */
export function AmountInput({ usual, value, onChange, ...input }: AmountInputProps) {
  const { amount, currency } = value ?? { amount: "", currency: usual[0] };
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
            size={input.size}
            flex={input.size ? "0 0 96px" : "0 0 84px"}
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

/** A typed amount, unless it is blank or is the one that was there. */
export function changedMoney(typed: Money | null | undefined, was: Money | null) {
  if (!typed?.amount.trim()) return undefined;
  const money = typedMoney(typed);
  const isSame = money.currency === was?.currency && Number(money.amount) === Number(was.amount);
  return isSame ? undefined : money;
}

/** "4.200,50" and "4,200.50" as "4200.50". */
export function typedDecimal(figure: string): string {
  const typed = figure.trim();
  const hasComma = new RegExp(`^${withComma}$`).test(typed);
  return hasComma ? typed.replace(/[. ]/g, "").replace(",", ".") : typed.replaceAll(",", "");
}
