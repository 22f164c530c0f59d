import { Autocomplete, Group, Radio, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api } from "../../api/client.ts";
import type { QuoteForm } from "./quote-form.ts";

const hint = "Such as fri, +3 or 14 mar";

const inFull = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });

interface DayInputProps {
  label: string;
  value?: string;
  /** What the text was read as, which is always said back. */
  day: string | null;
  hasFocus?: boolean;
  onChange(value: string): void;
}

export function DayInput({ label, value = "", day, hasFocus, onChange }: DayInputProps) {
  return (
    <TextInput
      label={label}
      required
      data-autofocus={hasFocus}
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

/** Choosing a recent provider also brings back the mode and currency of their last quote. */
export function ProviderInput({ form }: { form: QuoteForm }) {
  const { data } = useQuery({
    queryKey: ["providers"],
    queryFn: () => answerOf(api.GET("/api/v1/providers")),
  });
  const recent = data?.items ?? [];

  function recall(name: string) {
    const last = recent.find((provider) => provider.name === name);
    if (!last) return;
    form.setValues(({ price }) => ({
      mode: last.mode,
      // An amount that is already typed keeps its currency.
      price: price?.amount ? price : { amount: "", currency: last.currency },
    }));
  }

  return (
    <Autocomplete
      label="Provider"
      placeholder={recent.length > 0 ? "Type, or ↓ for recent ones" : undefined}
      required
      data-autofocus
      data={recent.map(({ name }) => name)}
      limit={6}
      comboboxProps={{ keepMounted: false }}
      onOptionSubmit={recall}
      {...form.getInputProps("provider")}
    />
  );
}

interface YesOrNoProps {
  form: QuoteForm;
  field: "surchargesFinal" | "capacityConfirmed";
  label: string;
}

/** Nothing is preselected, so a card never says that something is confirmed when nobody asked. */
export function YesOrNo({ form, field, label }: YesOrNoProps) {
  const answer = form.values[field];
  return (
    <Radio.Group
      label={label}
      description="No answer counts as no."
      value={answer === null ? null : String(answer)}
      onChange={(value) => form.setFieldValue(field, value === "true")}
    >
      <Group mt={6}>
        <Radio value="true" label="Yes" />
        <Radio value="false" label="No" />
      </Group>
    </Radio.Group>
  );
}
