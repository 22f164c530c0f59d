import { Alert, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answerOf, api } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import type { Shipment } from "../shipments/shipment-state.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { counted } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/section.tsx";
import { FreightCargoFields } from "./cargo-fields.tsx";
import { cargoInBrief, type FreightCargo, FreightCargoSummary } from "./cargo-summary.tsx";
import { type ItemDefault, ItemDefaultModal } from "./item-defaults.tsx";

/** Somebody else may change an item's defaults, which no shipment's own data would show. */
const rereadMs = 30_000;

interface CargoSectionProps {
  shipment: Shipment;
  unitsAtRisk?: number;
}

export function CargoSection({ shipment, unitsAtRisk = 0 }: CargoSectionProps) {
  const { reference, units, linesDigest, lines } = shipment;
  const mayChange = useMe().may("contribute");
  const params = { path: { reference } };
  const query = useQuery({
    queryKey: ["shipment-cargo", reference, linesDigest, shipment.cargo, unitsAtRisk],
    queryFn: () => answerOf(api.GET("/api/v1/shipments/{reference}/cargo", { params })),
    placeholderData: (last, previous) => (previous?.queryKey[1] === reference ? last : undefined),
    refetchInterval: rereadMs,
  });
  const isPart = unitsAtRisk > 0 && unitsAtRisk < units;
  const [item, otherItem] = new Set(lines.flatMap((line) => line.item ?? []));

  return (
    <Section
      title="Cargo"
      description={
        isPart
          ? `Of the ${counted(unitsAtRisk, "unit")} at risk.`
          : `Of all ${counted(units, "unit")}.`
      }
    >
      <Loaded query={query}>
        {({ all, atRisk, itemDefaults }) => (
          <Stack gap="sm">
            <FreightCargoSummary cargo={isPart ? atRisk : all} />
            {isPart && cargoInBrief(all) && (
              <Text size="sm" c="dimmed">
                The whole shipment: {cargoInBrief(all)}
              </Text>
            )}
            {mayChange && (
              <Group gap="xs" className="not-printed">
                <ModalButton label="Change the cargo" size="xs">
                  {(close) => (
                    <CargoModal shipment={shipment} defaults={itemDefaults} onClose={close} />
                  )}
                </ModalButton>
                {item && !otherItem && (
                  <ModalButton label="Set this item's defaults" size="xs">
                    {(close) => (
                      <ItemDefaultModal usual={itemDefaults[0] ?? { item }} onClose={close} />
                    )}
                  </ModalButton>
                )}
              </Group>
            )}
          </Stack>
        )}
      </Loaded>
    </Section>
  );
}

/** Only what differs is sent, so a value that was left alone keeps its source. */
function changesTo(was: FreightCargo, typed: FreightCargo) {
  const fields = Object.keys({ ...was, ...typed }) as (keyof FreightCargo)[];
  const sorted = (value: unknown) =>
    JSON.stringify(value, ["count", "lengthCm", "widthCm", "heightCm"]);
  const changed = fields.filter((field) => sorted(was[field]) !== sorted(typed[field]));
  return Object.fromEntries(changed.map((field) => [field, typed[field] ?? null]));
}

interface CargoModalProps {
  shipment: Shipment;
  defaults: ItemDefault[];
  onClose(): void;
}

function CargoModal({ shipment, defaults, onClose }: CargoModalProps) {
  const [{ reference, lines, cargo: ofWhole = {} }] = useState(shipment);
  const isByLine = defaults.length > 0 || lines.some(({ cargo }) => cargo);
  const cargoOn = (id: string) =>
    id ? (lines.find((line) => line.id === id)?.cargo ?? {}) : ofWhole;
  const [lineId, setLineId] = useState((isByLine && lines[0]?.id) || "");
  // What was typed for each line is kept while another is looked at. The shipment's is under "".
  const [typed, setTyped] = useState<Record<string, FreightCargo>>({});
  const [reason, setReason] = useInputState("");

  const save = useAction(
    async () => {
      const changes = Object.entries(typed)
        .map(([id, cargo]) => ({ id, cargo: changesTo(cargoOn(id), cargo) }))
        .filter(({ cargo }) => Object.keys(cargo).length > 0);
      if (changes.length === 0) throw new Error("Nothing has been changed yet.");
      const body = {
        cargo: changes.find(({ id }) => !id)?.cargo,
        lines: changes.filter(({ id }) => id),
        reason: reason.trim() || "The cargo was entered by hand.",
      };
      const params = { path: { reference } };
      return answerOf(api.POST("/api/v1/shipments/{reference}/corrections", { params, body }));
    },
    { onDone: onClose },
  );
  const choices = lines.map(({ id, item, units }, place) => ({
    value: id,
    label: `Line ${place + 1}: ${counted(units, "unit")}${item ? ` of ${item}` : ""}`,
  }));

  return (
    <FormModal
      title={`The cargo of ${reference}`}
      intro="Your word holds until a file says something new about it."
      submitLabel="Save the cargo"
      size="lg"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <NativeSelect
        label="For"
        data={[{ value: "", label: "The whole shipment" }, ...choices]}
        value={lineId}
        onChange={({ target }) => target.form?.reportValidity() && setLineId(target.value)}
      />
      {isByLine && !lineId && (
        <Alert color="gray" role="note">
          A line's own figures and its item's defaults come first. These count for the rest.
        </Alert>
      )}
      <FreightCargoFields
        key={lineId}
        initial={typed[lineId] ?? cargoOn(lineId)}
        onChange={(cargo) => setTyped((all) => ({ ...all, [lineId]: cargo }))}
      />
      <TextInput label="Reason" value={reason} onChange={setReason} />
    </FormModal>
  );
}
