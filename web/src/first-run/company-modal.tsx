import { NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answerOf, api } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { rateField } from "../policy/rates-input.tsx";
import { firstAnswers, type Section, settingsQuery } from "../settings/answers.ts";
import { FieldInput } from "../settings/field-input.tsx";
import { FormModal } from "../ui/form-modal.tsx";
import { amountPattern, changedMoney } from "../ui/money-input.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";

const currencyNames = new Intl.DisplayNames("en", { type: "currency" });
const currencies = Intl.supportedValuesOf("currency").map((code) => ({
  value: code,
  label: `${code}, ${currencyNames.of(code)}`,
}));

export function CompanyModal({ onClose }: { onClose(): void }) {
  const { data, error, isFetchedAfterMount } = useQuery(settingsQuery);
  const section = data?.sections.find(({ id }) => id === "company");
  if (!section || !isFetchedAfterMount) return <ProblemAlert error={error} />;
  return <CompanyForm section={section} onClose={onClose} />;
}

/** The name and the zone are a setting, and the currency is part of the policy. */
function CompanyForm({ section, onClose }: { section: Section; onClose(): void }) {
  const { policy } = useWorkspace();
  const [entry] = useState(section.entries[0]);
  const fields = section.kinds[0]?.fields ?? [];
  const [answers, setAnswers] = useState(firstAnswers(fields, entry?.answers));
  const form = useForm({
    initialValues: {
      currency: policy.currency,
      operatorLimit: wholeOf(policy.operatorLimit.amount),
      absoluteCap: wholeOf(policy.absoluteCap.amount),
      rate: "",
    },
  });
  const { currency, rate } = form.values;
  const { default: usual, customers } = policy.latenessCosts;
  const costs = [usual, ...customers.map(({ cost }) => cost)];
  const needsRate = currency !== policy.currency && costs.some((cost) => cost && "amount" in cost);

  async function savePolicy() {
    const { version: expectedVersion, monthlyBudget, exchangeRates, ...terms } = policy;
    const [operatorLimit, absoluteCap] = (["operatorLimit", "absoluteCap"] as const).map((limit) =>
      changedMoney({ amount: form.values[limit], currency }, policy[limit]),
    );
    if (!operatorLimit && !absoluteCap) return;
    if (currency !== policy.currency && (monthlyBudget || Object.keys(exchangeRates).length > 0)) {
      throw new Error(
        `Your budget or exchange rates are in ${policy.currency}. Change the currency together with them, under Policy.`,
      );
    }
    const body = {
      ...{ ...terms, monthlyBudget, currency, expectedVersion },
      exchangeRates: needsRate ? { [policy.currency]: rate } : exchangeRates,
      operatorLimit: operatorLimit ?? policy.operatorLimit,
      absoluteCap: absoluteCap ?? policy.absoluteCap,
    };
    await answerOf(api.PUT("/api/v1/policy", { body }));
  }

  const save = useAction(
    async () => {
      const body = {
        section: section.id,
        form: { kind: section.id, answers },
        expectedVersion: entry?.version ?? 0,
      };
      // The preview checks the answers, so that a mistake in either half saves neither.
      await answerOf(api.POST("/api/v1/settings/changes/preview", { body }));
      await savePolicy();
      await answerOf(api.POST("/api/v1/settings/changes", { body }));
    },
    { onDone: onClose },
  );

  const limitProps = (limit: "operatorLimit" | "absoluteCap") => ({
    ...form.getInputProps(limit),
    required: true,
    inputMode: "decimal" as const,
    pattern: amountPattern,
    title: "An amount such as 5000 or 5,000",
    leftSection: currency,
    leftSectionWidth: 48,
  });

  return (
    <FormModal
      title="Your company"
      size="lg"
      submitLabel="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {fields.map((field) => (
        <FieldInput
          key={field.key}
          field={field}
          value={answers[field.key] ?? ""}
          onChange={(value) => setAnswers({ ...answers, [field.key]: value })}
          isAtFault={false}
        />
      ))}
      <NativeSelect
        label="Currency"
        description="The limits below are not converted. With a new currency, waiting cards must be proposed again."
        data={currencies}
        required
        {...form.getInputProps("currency")}
      />
      {needsRate && (
        <TextInput
          label={`What 1 ${policy.currency} is worth in ${currency}`}
          description={`You gave a cost of lateness in ${policy.currency}. It is converted at this rate.`}
          {...rateField}
          {...form.getInputProps("rate")}
        />
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        <TextInput label="An operator approves up to" {...limitProps("operatorLimit")} />
        <TextInput label="Nobody approves above" {...limitProps("absoluteCap")} />
      </SimpleGrid>
    </FormModal>
  );
}

/** "5000.00" would be refused in a currency that has no cents. */
function wholeOf(amount: string): string {
  return amount.replace(/\.0+$/, "");
}
