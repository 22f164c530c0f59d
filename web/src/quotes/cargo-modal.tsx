import { SimpleGrid } from "@mantine/core";
import { useForm } from "@mantine/form";
import { ApiProblem, answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { CustomsFields, GoodsFields, OceanFields, PartyFields } from "./cargo-fields.tsx";
import { begun, type CargoValues, cargoOf, valuesOf } from "./cargo-form.ts";

interface CargoModalProps {
  caseId: string;
  cargo: Schemas["CaseCargo"];
  submitLabel: string;
  onSaved?(): void;
  onClose(): void;
}

export function CargoModal({ caseId, cargo, submitLabel, onSaved, onClose }: CargoModalProps) {
  const { policy } = useWorkspace();
  const form = useForm({ initialValues: valuesOf(cargo.suggested, policy.currency) });

  async function put(values: CargoValues) {
    try {
      return await answerOf(
        api.PUT("/api/v1/cases/{id}/cargo", { ...byId(caseId), body: cargoOf(values) }),
      );
    } catch (error) {
      if (error instanceof ApiProblem && error.field) form.setErrors({ [error.field]: true });
      throw error;
    }
  }
  const save = useAction(put, {
    onDone() {
      onClose();
      onSaved?.();
    },
  });

  const isBegun = begun(form.values);
  const isSent = (part: keyof typeof isBegun) =>
    cargo.connectors.some(({ sends }) => sends.includes(part));
  const staysInCountry = form.values.from.country === form.values.to.country;

  return (
    <FormModal
      title="Cargo details"
      intro={introTo(cargo)}
      submitLabel={submitLabel}
      size={920}
      action={save}
      onSubmit={() => save.mutate(form.values)}
      onClose={onClose}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        <PartyFields form={form} part="from" />
        <PartyFields form={form} part="to" />
      </SimpleGrid>
      <GoodsFields form={form} />
      {(isBegun.customs || (isSent("customs") && !staysInCountry)) && <CustomsFields form={form} />}
      {(isBegun.ocean || isSent("ocean")) && <OceanFields form={form} />}
    </FormModal>
  );
}

function introTo({ saved, suggested }: Schemas["CaseCargo"]): string {
  if (saved) return "Quotes that were given for other details can no longer be booked.";
  const isRemembered = Object.keys(suggested).length > 1;
  return isRemembered
    ? "Filled in from an earlier shipment like this one, or from this one's cargo. Check it before it goes to a carrier."
    : "Carriers quote and book on these. They are remembered for the next shipment like this one.";
}
