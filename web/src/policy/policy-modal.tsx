import { Divider, NumberInput, SimpleGrid, Switch } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import type { Schemas } from "../api/client.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { MoneyInput, typedMoney } from "../ui/money-input.tsx";
import { PolicyEffects, usePolicyChange } from "./policy-preview.tsx";
import { RatesInput } from "./rates-input.tsx";
import type { Policy } from "./terms.ts";

type Draft = ReturnType<typeof draftOf>;

function draftOf({ operatorLimit, absoluteCap, monthlyBudget, exchangeRates, ...rest }: Policy) {
  return {
    ...rest,
    operatorLimit: operatorLimit.amount,
    absoluteCap: absoluteCap.amount,
    defaultConfidence: Number((rest.defaultConfidence * 100).toFixed(6)),
    planCap: rest.planCap?.amount ?? "",
    monthlyBudget: monthlyBudget?.amount ?? "",
    rates: Object.entries(exchangeRates).map(([code, rate], key) => ({ key, code, rate })),
  };
}

function changeFrom({ version, rates, ...draft }: Draft) {
  const money = (amount: string) => typedMoney({ amount, currency: draft.currency });
  return {
    ...draft,
    expectedVersion: version,
    operatorLimit: money(draft.operatorLimit),
    absoluteCap: money(draft.absoluteCap),
    planCap: draft.planCap.trim() ? money(draft.planCap) : null,
    monthlyBudget: draft.monthlyBudget.trim() ? money(draft.monthlyBudget) : null,
    exchangeRates: Object.fromEntries(rates.map(({ code, rate }) => [code, rate])),
    // A number input holds text while it is being typed, as in "0.".
    costTolerancePercent: Number(draft.costTolerancePercent),
    deputyAfterHours: Number(draft.deputyAfterHours),
    defaultQuoteValidityHours: Number(draft.defaultQuoteValidityHours),
    defaultConfidence: Number((Number(draft.defaultConfidence) / 100).toFixed(8)),
  };
}

interface PolicyModalProps {
  policy: Policy;
  /** What the change is wanted for. */
  intro?: string;
  onClose(): void;
}

export function PolicyModal({ policy, intro, onClose }: PolicyModalProps) {
  // The version that was opened goes back with the change, so nobody else's is overwritten.
  const [opened] = useState(policy);
  const form = useForm({ initialValues: draftOf(opened) });
  const { preview, enact } = usePolicyChange(changeFrom(form.values), onClose);

  const { currency, rates } = form.values;
  const moneyProps = (field: "operatorLimit" | "absoluteCap" | "planCap" | "monthlyBudget") => ({
    value: { amount: form.values[field], currency },
    onChange: (typed: Schemas["Money"]) =>
      form.setValues({ [field]: typed.amount, currency: typed.currency }),
  });
  const numberProps = (field: keyof Draft) => ({
    ...form.getInputProps(field),
    required: true,
    hideControls: true,
    allowNegative: false,
    // Correcting a limit in silence would enact what nobody typed.
    clampBehavior: "none" as const,
  });

  return (
    <FormModal
      size="lg"
      title="Change the policy"
      intro={intro ?? "A change voids only the cards and unsent bookings that it affects."}
      submitLabel={`Save as version ${opened.version + 1}`}
      action={enact}
      onSubmit={enact.mutate}
      onClose={onClose}
    >
      <Divider label="Limits, all in one currency" labelPosition="left" />
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        <MoneyInput label="Operator limit" required {...moneyProps("operatorLimit")} />
        <MoneyInput label="Absolute cap" required {...moneyProps("absoluteCap")} />
        <MoneyInput
          label="Monthly budget"
          description="Blank for none."
          {...moneyProps("monthlyBudget")}
        />
        <MoneyInput
          label="Plan cap"
          description="For one rescue plan. Blank for the same as one shipment."
          {...moneyProps("planCap")}
        />
        <NumberInput
          label="Price tolerance"
          description="Percent that a carrier's price may differ."
          {...numberProps("costTolerancePercent")}
        />
        <NumberInput
          label="Hours before a deputy"
          description="How long a card waits. Less, if its quote runs out."
          {...numberProps("deputyAfterHours")}
        />
      </SimpleGrid>
      <Switch
        label="Two-person rule"
        description="Above the operator limit, whoever proposed may not approve."
        {...form.getInputProps("twoPersonRule", { type: "checkbox" })}
      />

      <Divider label="Exchange rates" labelPosition="left" mt="xs" />
      <RatesInput
        base={currency}
        rates={rates}
        onChange={(next) => form.setFieldValue("rates", next)}
      />

      <Divider label="Assumed if a quote does not say" labelPosition="left" mt="xs" />
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        <NumberInput label="Hours that it is valid" {...numberProps("defaultQuoteValidityHours")} />
        <NumberInput
          label="Confidence in the ETA, %"
          max={100}
          {...numberProps("defaultConfidence")}
        />
      </SimpleGrid>
      <PolicyEffects preview={preview} />
    </FormModal>
  );
}
