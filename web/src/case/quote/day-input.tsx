import { TextInput } from "@mantine/core";

const hint = "Such as fri, +3 or 14 mar";

const inFull = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });

interface DayInputProps {
  label: string;
  value?: string;
  /** What the text was read as, which is always said back. */
  day: string | null;
  onChange(value: string): void;
}

export function DayInput({ label, value = "", day, onChange }: DayInputProps) {
  return (
    <TextInput
      label={label}
      required
      autoComplete="off"
      description={day ? inFull.format(new Date(day)) : hint}
      descriptionProps={{ "aria-live": "polite" }}
      inputWrapperOrder={["label", "input", "description"]}
      ref={(input) => input?.setCustomValidity(day ? "" : `Enter a day. ${hint}.`)}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
