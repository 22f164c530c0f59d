import {
  Button,
  type ButtonProps,
  Fieldset,
  Group,
  SimpleGrid,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useNavigate } from "@tanstack/react-router";
import { answerOf, api } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { FreightCargoFields } from "../freight/cargo-fields.tsx";
import type { FreightCargo } from "../freight/cargo-summary.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import {
  AddButton,
  blankJourney,
  blankLine,
  IdentifierFields,
  type IdentifierRow,
  JourneyFields,
  LineFields,
  nextKey,
  typedIdentifiers,
} from "./shipment-fields.tsx";

export function AddShipment({ variant = "default" }: Pick<ButtonProps, "variant">) {
  if (!useMe().may("contribute")) return null;
  return (
    <ModalButton label="Add a shipment" variant={variant}>
      {(close) => <AddShipmentModal onClose={close} />}
    </ModalButton>
  );
}

const blank = {
  reference: "",
  destination: "",
  eta: "",
  etaPlace: "",
  lines: [{ key: 0, ...blankLine }],
  identifiers: [] as IdentifierRow[],
  ...blankJourney,
  cargo: {} as FreightCargo,
  reason: "",
};

function bodyOf({ reference, lines, identifiers, onwardDays, ...rest }: typeof blank) {
  return {
    ...rest,
    reference: reference.trim(),
    lines: lines.map(({ key: _, units, ...line }) => ({ ...line, units: Number(units) })),
    identifiers: typedIdentifiers(identifiers),
    onwardDays: onwardDays === "" ? null : Number(onwardDays),
  };
}

function AddShipmentModal({ onClose }: { onClose(): void }) {
  const navigate = useNavigate();
  const form = useForm({ initialValues: blank });
  const [showsMore, { toggle }] = useDisclosure();
  const { lines, identifiers } = form.values;
  const add = useAction(
    () => answerOf(api.POST("/api/v1/shipments/by-hand", { body: bodyOf(form.values) })),
    { onDone: ({ reference }) => navigate({ to: "/shipments/$reference", params: { reference } }) },
  );

  return (
    <FormModal
      title="Add a shipment"
      intro="For one that is in no file. If it will miss its promise, a case opens at once."
      submitLabel="Add the shipment"
      size="lg"
      action={add}
      onSubmit={add.mutate}
      onClose={onClose}
    >
      <SimpleGrid cols={2} spacing="sm" verticalSpacing="xs">
        <TextInput label="Reference" required data-autofocus {...form.getInputProps("reference")} />
        <TextInput label="Destination" {...form.getInputProps("destination")} />
        <TextInput label="ETA" type="date" {...form.getInputProps("eta")} />
        <TextInput
          label="ETA at which port?"
          placeholder="None: at the door"
          {...form.getInputProps("etaPlace")}
        />
      </SimpleGrid>

      {lines.map(({ key }, place) => (
        <Fieldset key={key} legend={`Line ${place + 1}`} p="sm" pt={4}>
          <LineFields
            bind={(field) => form.getInputProps(`lines.${place}.${field}`)}
            takesFocus={key > 0}
          />
          {lines.length > 1 && (
            <Button
              variant="subtle"
              size="compact-xs"
              mt="xs"
              onClick={() => form.removeListItem("lines", place)}
            >
              Remove line {place + 1}
            </Button>
          )}
        </Fieldset>
      ))}
      <AddButton
        label="Add a line"
        onClick={() => form.insertListItem("lines", { key: nextKey(lines), ...blankLine })}
      />
      <IdentifierFields
        rows={identifiers}
        onChange={(rows) => form.setFieldValue("identifiers", rows)}
      />

      <Group>
        <Button variant="subtle" size="compact-sm" onClick={toggle} aria-expanded={showsMore}>
          {showsMore ? "Less" : "More"}
        </Button>
      </Group>
      {showsMore && (
        <>
          <JourneyFields bind={form.getInputProps} />
          <FreightCargoFields
            initial={form.values.cargo}
            onChange={(cargo) => form.setFieldValue("cargo", cargo)}
          />
          <Textarea label="Why it is added by hand" {...form.getInputProps("reason")} />
        </>
      )}
    </FormModal>
  );
}
