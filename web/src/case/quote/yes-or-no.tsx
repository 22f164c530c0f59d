import { Group, Radio } from "@mantine/core";
import type { QuoteForm } from "./quote-form.ts";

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
