import { Box, CloseButton, Fieldset, Group, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { live, useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { GrowingList } from "../shipments/growing-list.tsx";
import { AddButton, nextKey, WholeNumberInput } from "../shipments/shipment-fields.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { counted } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/section.tsx";

type Times = Schemas["OnwardTimes"];

export function OnwardTimes() {
  const mayChange = useMe().may("manage");
  const query = useQuery({
    queryKey: ["onward-times"],
    queryFn: () => answerOf(api.GET("/api/v1/onward-times")),
    ...live,
  });
  const times = query.data;

  return (
    <Section
      flush
      title="Days from port to door"
      description="They are added to an ETA at a port, ramp or airport. A shipment's own time comes first, then its lane's, then what past deliveries on that lane took, then the default."
      actions={
        mayChange &&
        times && (
          <ModalButton label="Change the days" size="xs">
            {(close) => <OnwardTimesModal times={times} onClose={close} />}
          </ModalButton>
        )
      }
    >
      <Loaded query={query}>
        {({ defaultDays, lanes }) => (
          <DataTable
            label="Lanes"
            rows={[
              { lane: "The default", days: defaultDays },
              ...lanes.map(({ from, to, days }) => ({ lane: `${from} → ${to}`, days })),
            ]}
            keyOf={(_, index) => index}
            pageSize={10}
            minWidth={300}
            columns={[
              { title: "Lane", cell: ({ lane }) => lane },
              { title: "To the door", align: "right", cell: ({ days }) => counted(days, "day") },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

interface Typed {
  defaultDays: number | string;
  lanes: { key: number; from: string; to: string; days: number | string }[];
}

function OnwardTimesModal({ times, onClose }: { times: Times; onClose(): void }) {
  const form = useForm<Typed>({
    initialValues: { ...times, lanes: times.lanes.map((lane, key) => ({ ...lane, key })) },
  });
  const { defaultDays, lanes } = form.values;
  const save = useAction(
    () => {
      const typed = lanes
        .map(({ from, to, days }) => ({ from, to, days: Number(days) }))
        .sort((a, b) => a.from.localeCompare(b.from, "en") || a.to.localeCompare(b.to, "en"));
      const body = { defaultDays: Number(defaultDays), lanes: typed };
      return answerOf(api.PUT("/api/v1/onward-times", { body }));
    },
    { onDone: onClose },
  );
  const addLane = () =>
    form.insertListItem("lanes", { key: nextKey(lanes), from: "", to: "", days: "" }, 0);

  return (
    <FormModal
      size="lg"
      title="Change the days from port to door"
      intro="Shipments under way follow at once, so cases may open or close."
      submitLabel="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Box maw={200}>
        <WholeNumberInput
          label="The default, in days"
          required
          data-autofocus
          {...form.getInputProps("defaultDays")}
        />
      </Box>
      <AddButton label="Add a lane" onClick={addLane} />
      <GrowingList>
        {lanes.map(({ key, from, to }, place) => {
          const name = from && to ? `${from} to ${to}` : "the new lane";
          const bind = (field: string) => form.getInputProps(`lanes.${place}.${field}`);
          return (
            <Fieldset key={key} aria-label={`The time for ${name}`} p="sm">
              <Group gap="sm" align="flex-end">
                <TextInput
                  label="Port, ramp or airport"
                  required
                  autoFocus={from === ""}
                  flex="1 1 170px"
                  {...bind("from")}
                />
                <TextInput label="Destination" required flex="1 1 150px" {...bind("to")} />
                <WholeNumberInput label="Days" required flex="0 0 64px" {...bind("days")} />
                <CloseButton
                  aria-label={`Remove ${name}`}
                  mb={4}
                  onClick={() => form.removeListItem("lanes", place)}
                />
              </Group>
            </Fieldset>
          );
        })}
      </GrowingList>
    </FormModal>
  );
}
