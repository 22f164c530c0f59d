import { Button, CloseButton, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";

export interface Rate {
  /** The key stays the same while the row's currency is changed. */
  key: number;
  code: string;
  rate: string;
}

/** What a field for an exchange rate takes. */
export const rateField = {
  required: true,
  inputMode: "decimal",
  pattern: String.raw`\d+(\.\d+)?`,
  title: "A decimal with a point, such as 1.08",
} as const;

interface RatesInputProps {
  base: string;
  rates: Rate[];
  onChange(rates: Rate[]): void;
}

export function RatesInput({ base, rates, onChange }: RatesInputProps) {
  const taken = [base, ...rates.map(({ code }) => code)];
  const free = Intl.supportedValuesOf("currency").filter((code) => !taken.includes(code));
  const nextKey = Math.max(0, ...rates.map(({ key }) => key)) + 1;
  const replace = (changed: Rate) =>
    onChange(rates.map((row) => (row.key === changed.key ? changed : row)));

  return (
    <Stack gap="xs" align="flex-start">
      {rates.map((row) => (
        <Group key={row.key} gap="xs" wrap="nowrap">
          <Text size="sm">1</Text>
          <NativeSelect
            aria-label="Foreign currency"
            required
            data={[row.code, ...free]}
            value={row.code}
            onChange={({ target }) => replace({ ...row, code: target.value })}
            flex="0 0 84px"
          />
          <Text size="sm">=</Text>
          <TextInput
            aria-label={`Rate of ${row.code || "the new currency"}`}
            {...rateField}
            value={row.rate}
            onChange={({ target }) => replace({ ...row, rate: target.value })}
            rightSection={<Text size="xs">{base}</Text>}
            rightSectionWidth={44}
          />
          <CloseButton
            aria-label={`Remove the rate of ${row.code || "the new currency"}`}
            onClick={() => onChange(rates.filter(({ key }) => key !== row.key))}
          />
        </Group>
      ))}
      <Button
        variant="default"
        size="xs"
        leftSection={<IconPlus size={14} />}
        onClick={() => onChange([...rates, { key: nextKey, code: "", rate: "" }])}
      >
        Add a rate
      </Button>
    </Stack>
  );
}
