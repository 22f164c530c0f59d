import { TextInput, type TextInputProps } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { MoneyInput, typedMoney } from "../ui/money-input.tsx";

interface Terms {
  bookingReference: string;
  cost: Schemas["Money"];
}

export function blankTerms(currency: string): Terms {
  return { bookingReference: "", cost: { amount: "", currency } };
}

export function typedTerms({ bookingReference, cost }: Terms) {
  return { bookingReference, cost: cost.amount.trim() ? typedMoney(cost) : null };
}

interface TermsFieldsProps {
  value?: Terms;
  onChange(value: Terms): void;
  /** Whether the reference must be given. The cost never must. */
  required?: boolean;
  blankCostMeans?: string;
}

/** What the carrier says that it booked. */
export function TermsFields(props: TermsFieldsProps) {
  const { value, onChange, required, blankCostMeans = "the quoted cost" } = props;
  if (!value) return null;
  return (
    <>
      <TextInput
        label="The carrier's booking reference"
        required={required}
        data-autofocus
        value={value.bookingReference}
        onChange={({ target }) => onChange({ ...value, bookingReference: target.value })}
      />
      <MoneyInput
        label="What it costs"
        description={`If blank, ${blankCostMeans}.`}
        value={value.cost}
        onChange={(cost) => onChange({ ...value, cost })}
      />
    </>
  );
}

export function BookedOnInput(props: TextInputProps) {
  return (
    <TextInput
      type="date"
      label="Booked on"
      description="If it was before today. Its spend goes in that month."
      {...props}
    />
  );
}
