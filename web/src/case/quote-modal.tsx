import { Checkbox, NativeSelect, NumberInput, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { counted } from "../ui/format.ts";
import { MoneyInput, typedMoney } from "../ui/money-input.tsx";

const modes = ["Air", "Road", "Parcel", "Rail", "Ocean"];
const wholeNumber = { allowDecimal: false, allowNegative: false, hideControls: true };

export function QuoteModal({ shown, onClose }: { shown: Schemas["Case"]; onClose(): void }) {
  const { policy, connectors } = useWorkspace();
  const form = useForm({
    initialValues: {
      provider: "",
      cost: { amount: "", currency: policy.currency },
      eta: "",
      unitsProtected: shown.risk.units,
      mode: "Air",
      connector: "manual",
      quoteId: "",
      quoteVersion: "" as number | "",
      expiresAt: "",
      confidencePercent: "" as number | "",
      surchargesFinal: true,
      capacityConfirmed: true,
    },
  });

  const add = useAction(
    ({ cost, expiresAt, confidencePercent, ...terms }: typeof form.values) => {
      const body = {
        ...terms,
        cost: typedMoney(cost),
        expiresAt: expiresAt && new Date(expiresAt).toISOString(),
        confidence: confidencePercent === "" ? null : Number(confidencePercent) / 100,
      };
      return answerOf(api.POST("/api/v1/cases/{id}/options", { ...byId(shown.id), body }));
    },
    { onDone: onClose },
  );

  return (
    <FormModal
      title="Enter a quote"
      submitLabel="Add the quote"
      size="lg"
      action={add}
      onSubmit={() => add.mutate(form.values)}
      onClose={onClose}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
        <TextInput label="Provider" required data-autofocus {...form.getInputProps("provider")} />
        <MoneyInput label="Extra cost" required {...form.getInputProps("cost")} />
        <TextInput label="Arrives on" type="date" required {...form.getInputProps("eta")} />
        <NumberInput
          label="Units protected"
          required
          {...wholeNumber}
          {...form.getInputProps("unitsProtected")}
        />
        <NativeSelect label="Mode" data={modes} {...form.getInputProps("mode")} />
        <NativeSelect
          label="Booked through"
          data={connectors.map(({ name, type }) => ({
            value: name,
            label: type === "manual" ? `Phone or e-mail (${name})` : name,
          }))}
          {...form.getInputProps("connector")}
        />
        <TextInput
          label="Valid until"
          type="datetime-local"
          description={`In your time zone. If blank, ${counted(policy.defaultQuoteValidityHours, "hour")}.`}
          {...form.getInputProps("expiresAt")}
        />
        <NumberInput
          label="Confidence in the ETA, %"
          description={`If blank, ${Math.round(policy.defaultConfidence * 100)}.`}
          max={100}
          clampBehavior="none"
          {...wholeNumber}
          {...form.getInputProps("confidencePercent")}
        />
        <TextInput label="Their quote number" {...form.getInputProps("quoteId")} />
        <NumberInput label="Its version" {...wholeNumber} {...form.getInputProps("quoteVersion")} />
        <Checkbox
          label="Surcharges are final"
          {...form.getInputProps("surchargesFinal", { type: "checkbox" })}
        />
        <Checkbox
          label="Capacity is confirmed"
          {...form.getInputProps("capacityConfirmed", { type: "checkbox" })}
        />
      </SimpleGrid>
    </FormModal>
  );
}
