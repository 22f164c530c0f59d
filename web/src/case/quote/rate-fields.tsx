import { Alert, NumberInput, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { ApiProblem, answerOf, api, byId, type Schemas } from "../../api/client.ts";
import { counted, formatMoney } from "../../ui/format.ts";
import { MoneyInput } from "../../ui/money-input.tsx";
import { Working } from "../working.tsx";
import { type Draft, type QuoteForm, type Rate, rateOf, wholeNumber } from "./quote-form.ts";

export function RateFields({ form, per }: { form: QuoteForm; per: Rate["per"] }) {
  const { price } = form.values;
  const chargeProps = (field: "minimumCharge" | "fees") => ({
    value: { ...price, amount: form.values[field] },
    onChange: ({ amount, currency }: Schemas["Money"]) =>
      form.setValues({ [field]: amount, price: { ...price, currency } }),
  });

  return (
    <>
      {per === "kg" && (
        <TextInput
          label="One unit's weight, kg"
          required
          inputMode="decimal"
          autoComplete="off"
          pattern="\d+(\.\d{1,6})?"
          title="Packed, and by volume if that is more. A number with a point, such as 2.5"
          {...form.getInputProps("unitWeightKg")}
        />
      )}
      <MoneyInput label="Minimum charge" {...chargeProps("minimumCharge")} />
      <MoneyInput label="Fees on top" {...chargeProps("fees")} />
      <NumberInput
        label={`Capacity, ${per === "kg" ? "kg" : "units"}`}
        placeholder="No limit"
        {...wholeNumber}
        {...form.getInputProps("capacity")}
      />
    </>
  );
}

interface SplitPreviewProps {
  shown: Schemas["Case"];
  draft: Draft;
  eta: string | null;
}

/** What the rate comes to, while the provider is still on the line. */
export function SplitPreview({ shown, draft, eta }: SplitPreviewProps) {
  const typed = useMemo(() => {
    const { pricing, price, unitWeightKg } = draft;
    const isWhole = eta && price.amount && (pricing !== "kg" || unitWeightKg);
    return isWhole && pricing !== "total" ? { eta, rate: rateOf(draft, pricing) } : null;
  }, [draft, eta]);
  const [body] = useDebouncedValue(typed, 250);

  const { data, error } = useQuery({
    queryKey: ["splits", shown.id, shown.version, body],
    queryFn: () =>
      body && answerOf(api.POST("/api/v1/cases/{id}/splits/preview", { ...byId(shown.id), body })),
  });
  // A figure that is half typed is no fault yet.
  const refusal = error instanceof ApiProblem && error.code === "invalid_request" ? null : error;
  const title = data && `${counted(data.unitsProtected, "unit")} for ${formatMoney(data.cost)}`;

  return (
    <Alert role="status" color={refusal ? "red" : "brand"} title={title} py="xs" mih={112}>
      {data ? <Working {...data.split} /> : (refusal?.message ?? invitation)}
    </Alert>
  );
}

const invitation = "The smallest split that keeps the promise is worked out here as you type.";
