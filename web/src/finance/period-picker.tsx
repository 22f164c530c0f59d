import { NativeSelect } from "@mantine/core";
import type { FilterProps } from "./filters.ts";
import { formatMonth } from "./wording.ts";

interface PeriodPickerProps extends FilterProps<{ from?: string; to?: string }> {
  /** The months that have any figures. */
  months: string[];
}

export function PeriodPicker({ filters: { from, to }, months, onChange }: PeriodPickerProps) {
  const offered = [...new Set([...months, from ?? [], to ?? []].flat())].sort().reverse();
  const choices = (word: string, open: string) => [
    { value: "", label: `${word} ${open}` },
    ...offered.map((value) => ({ value, label: `${word} ${formatMonth(value)}` })),
  ];
  // Moving one end past the other takes that one along.
  return (
    <>
      <NativeSelect
        aria-label="First month"
        data={choices("From", "the start")}
        value={from ?? ""}
        onChange={({ target: { value } }) =>
          onChange({ from: value || undefined, to: to && value > to ? value : to })
        }
      />
      <NativeSelect
        aria-label="Last month"
        data={choices("To", "date")}
        value={to ?? ""}
        onChange={({ target: { value } }) =>
          onChange({ to: value || undefined, from: value && from && value < from ? value : from })
        }
      />
    </>
  );
}
