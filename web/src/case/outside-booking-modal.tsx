import { NativeSelect, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { BookedOnInput, blankTerms, TermsFields, typedTerms } from "../booking/terms-fields.tsx";
import { FormModal } from "../ui/form-modal.tsx";
import { formatMoney } from "../ui/format.ts";

export function OutsideBookingModal({
  shown,
  onClose,
}: {
  shown: Schemas["Case"];
  onClose(): void;
}) {
  const { currency } = useWorkspace().policy;
  const form = useForm({
    initialValues: {
      optionId: shown.options[0]?.id ?? "",
      terms: blankTerms(currency),
      bookedOn: "",
      note: "",
    },
  });
  const record = useAction(
    ({ terms, ...rest }: typeof form.values) => {
      const body = { ...rest, ...typedTerms(terms) };
      return answerOf(api.POST("/api/v1/cases/{id}/outside-bookings", { ...byId(shown.id), body }));
    },
    { onDone: onClose },
  );

  return (
    <FormModal
      title="Record a booking made elsewhere"
      intro="For an order that was placed without an approval here. It counts as spend, and goes to a manager."
      submitLabel="Record it"
      action={record}
      onSubmit={() => record.mutate(form.values)}
      onClose={onClose}
    >
      <NativeSelect
        label="The quote that was taken"
        data={shown.options.map(({ id, provider, cost }) => ({
          value: id,
          label: `${id}: ${provider}, ${formatMoney(cost)}`,
        }))}
        {...form.getInputProps("optionId")}
      />
      <TermsFields required {...form.getInputProps("terms")} />
      <BookedOnInput {...form.getInputProps("bookedOn")} />
      <Textarea label="Who ordered it, and why" {...form.getInputProps("note")} />
    </FormModal>
  );
}
