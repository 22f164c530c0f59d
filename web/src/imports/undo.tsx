import {
  Accordion,
  Alert,
  Button,
  type ButtonProps,
  Group,
  Modal,
  Spoiler,
  Stack,
  Text,
  Textarea,
} from "@mantine/core";
import { useDisclosure, useFocusReturn, useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { ShipmentLink } from "../shipments/shipment-state.tsx";
import { FormModal } from "../ui/form-modal.tsx";
import { counted, formatCount } from "../ui/format.ts";
import { ButtonLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Quotation } from "../ui/quotation.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { caseListsOf, changeListOf, type EffectList, OrdersToStop, partOf } from "./effects.tsx";

type Summary = Schemas["ImportSummary"];
type Undo = Schemas["ImportUndo"];

/** The modal outlives the button, to show the result once there is nothing left to undo. */
export function UndoButton({ summary, size }: { summary: Summary } & Pick<ButtonProps, "size">) {
  const [opened, { open, close }] = useDisclosure();
  useFocusReturn({ opened });
  const mayUndo = useMe().may("contribute") && summary.canUndo;
  return (
    <>
      {mayUndo && (
        <Button
          variant="default"
          size={size}
          aria-label={`Undo the import of ${summary.fileName}`}
          onClick={open}
        >
          Undo
        </Button>
      )}
      {opened && <UndoModal summary={summary} onClose={close} />}
    </>
  );
}

function UndoModal({ summary: { id, fileName }, onClose }: { summary: Summary; onClose(): void }) {
  const [reason, setReason] = useInputState("");
  const undo = useAction(async () => {
    if (!reason.trim()) throw new Error("Give a reason. It is kept with the import.");
    return answerOf(api.POST("/api/v1/imports/{id}/undo", { ...byId(id), body: { reason } }));
  });
  const preview = useQuery({
    queryKey: ["undo-preview", id],
    queryFn: () => answerOf(api.GET("/api/v1/imports/{id}/undo", byId(id))),
    enabled: undo.isIdle,
    gcTime: 0,
  });

  if (undo.data) return <Result fileName={fileName} done={undo.data} onClose={onClose} />;
  return (
    <FormModal
      title={`Undo the import of ${fileName}`}
      intro="What this file said stops counting, and cases follow. Bookings and approvals are never undone."
      submitLabel="Undo the import"
      size="xl"
      action={{ isPending: undo.isPending || preview.isLoading, error: undo.error }}
      onSubmit={undo.mutate}
      onClose={onClose}
    >
      <Loaded query={preview}>{(plan) => <Plan plan={plan} />}</Loaded>
      <Textarea label="Reason" required data-autofocus value={reason} onChange={setReason} />
    </FormModal>
  );
}

function Plan({ plan }: { plan: Undo }) {
  const { changes, restored, removed, removedReferences, eventsRemoved, kept } = plan;
  const goingAway: EffectList = {
    title: "Shipments that would go away",
    listed: removedReferences.length,
    total: removed,
    content: (
      <Text size="sm" px="md" pb="sm">
        No other source knows {removedReferences.join(", ")}.
      </Text>
    ),
  };
  const goingBack = changeListOf("Shipments that would go back", changes, restored);
  const lists = [goingBack, goingAway, ...caseListsOf(plan)].filter(({ listed }) => listed > 0);

  return (
    <>
      <OrdersToStop {...plan} />
      {eventsRemoved > 0 && (
        <Text size="sm">{counted(eventsRemoved, "tracking event")} would be taken off.</Text>
      )}
      {lists.length === 0 ? (
        <Text size="sm">No shipment and no case would change.</Text>
      ) : (
        <Accordion multiple variant="contained" styles={{ content: { padding: 0 } }}>
          {lists.map((list, place) => (
            <Accordion.Item key={list.title} value={String(place)}>
              <Accordion.Control fz="sm">
                {list.title}: <b>{formatCount(list.total)}</b>
              </Accordion.Control>
              <Accordion.Panel>
                <Text size="sm" c="dimmed" px="md">
                  {partOf(list)}
                </Text>
                {list.content}
              </Accordion.Panel>
            </Accordion.Item>
          ))}
        </Accordion>
      )}
      <Kept kept={kept} />
    </>
  );
}

function Result({ fileName, done, onClose }: { fileName: string; done: Undo; onClose(): void }) {
  const outcomes = [
    [done.restored, "shipment", "went back"],
    [done.removed, "shipment", "went away"],
    [done.eventsRemoved, "tracking event", "came off"],
    [done.casesOpened, "case", "opened"],
    [done.casesWorsened, "case", "got worse"],
    [done.casesClosed, "case", "closed"],
  ] as const;
  const told = outcomes.flatMap(([count, noun, what]) =>
    count > 0 ? `${counted(count, noun)} ${what}.` : [],
  );

  return (
    <Modal
      opened
      title={`The import of ${fileName} is undone`}
      onClose={onClose}
      styles={{ title: { fontWeight: 650 } }}
    >
      <Stack gap="sm">
        <Text size="sm">{told.join(" ") || "No shipment and no case changed."}</Text>
        <Kept kept={done.kept} />
        <Group justify="flex-end" gap="xs">
          <ButtonLink to="/" variant="default">
            Go to the queue
          </ButtonLink>
          <Button data-autofocus onClick={onClose}>
            Done
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}

function Kept({ kept }: Pick<Undo, "kept">) {
  if (kept.length === 0) return null;
  return (
    <Alert color="gray" role="note" title={`Not undone: ${counted(kept.length, "shipment")}`}>
      <Spoiler maxHeight={130} showLabel="Show all" hideLabel="Show less">
        {kept.map(({ reference, message }) => (
          <Text key={reference} size="sm" mb={4}>
            <ShipmentLink reference={reference} />
            {message.startsWith(reference) ? message.slice(reference.length) : `: ${message}`}
          </Text>
        ))}
      </Spoiler>
    </Alert>
  );
}

/** Who undid an import, when and why. */
export function UndoneBy({ by, at, reason, kept }: NonNullable<Summary["undone"]>) {
  return (
    <Stack gap="xs">
      <Text size="sm">
        {by.name} undid this import on <Timestamp at={at} />.
      </Text>
      <Quotation>{reason}</Quotation>
      <Kept kept={kept} />
      <Text size="sm" c="dimmed">
        What it had done:
      </Text>
    </Stack>
  );
}
