import { Checkbox, NativeSelect, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { partyChoices } from "../mail/write-letter.tsx";
import { FormModal } from "../ui/form-modal.tsx";
import { formatInstant, inYourTime, words } from "../ui/format.ts";
import type { NextStep } from "./step-facts.tsx";

// Each form keeps the step that it was opened on, since the page behind it moves on by itself.

interface StepModalProps {
  shown: Schemas["Case"];
  step: NextStep;
  onClose(): void;
}

export function DueModal({ shown, step, onClose }: StepModalProps) {
  const [{ key, title, dueAt, isWaiting }] = useState(step);
  // Sweden writes ISO dates.
  const local = new Date(dueAt).toLocaleString("sv-SE").slice(0, 16).replace(" ", "T");
  const [typed, setTyped] = useInputState(local);
  const save = useAction(
    () => {
      const body = { key, dueAt: new Date(typed).toISOString() };
      return answerOf(api.PUT("/api/v1/cases/{id}/next-step", { ...byId(shown.id), body }));
    },
    { onDone: onClose },
  );
  return (
    <FormModal
      title={title}
      intro={step.stake && `${step.stake.what}: ${formatInstant(step.stake.from)}.`}
      submitLabel="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <TextInput
        type="datetime-local"
        label={isWaiting ? "Chase them at" : "Due at"}
        description={inYourTime}
        required
        data-autofocus
        value={typed}
        onChange={setTyped}
      />
    </FormModal>
  );
}

export function HoldModal({ shown, onClose }: Omit<StepModalProps, "step">) {
  const { id, hold, holdChoices } = shown;
  const [missing, setMissing] = useState(hold?.missing ?? []);
  const [other, setOther] = useInputState(hold?.other ?? "");
  const [chosenParty, setChosenParty] = useState<Schemas["CaseParty"] | null>(null);
  const added = holdChoices.find(
    ({ need }) => missing.includes(need) && !hold?.missing.includes(need),
  );
  const party = chosenParty ?? added?.party ?? hold?.party ?? "broker";
  const body = { missing, other, party };
  const save = useAction(
    () => answerOf(api.PUT("/api/v1/cases/{id}/hold", { ...byId(id), body })),
    { onDone: onClose },
  );
  return (
    <FormModal
      title="What is missing?"
      submitLabel="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Checkbox.Group label="The release waits for" value={missing} onChange={setMissing}>
        <SimpleGrid cols={2} verticalSpacing="xs" mt="xs">
          {holdChoices.map(({ need, name }) => (
            <Checkbox key={need} value={need} label={words(name)} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <TextInput label="Something else" maxLength={200} value={other} onChange={setOther} />
      <NativeSelect
        label="Who to ask"
        data={partyChoices}
        value={party}
        onChange={({ target }) => setChosenParty(target.value as Schemas["CaseParty"])}
      />
    </FormModal>
  );
}

type CallModalProps = Omit<StepModalProps, "step"> & { letter: NonNullable<NextStep["letter"]> };

export function CallModal({ shown, letter, onClose }: CallModalProps) {
  const [{ purpose, party }] = useState(letter);
  const [note, setNote] = useInputState("");
  const body = { purpose, party, note };
  const save = useAction(
    () => answerOf(api.POST("/api/v1/cases/{id}/calls", { ...byId(shown.id), body })),
    { onDone: onClose },
  );
  return (
    <FormModal
      title={`You spoke to the ${party}`}
      intro="The case then waits for their answer, and comes back when it is time to chase."
      submitLabel="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Textarea label="What they said" data-autofocus value={note} onChange={setNote} />
    </FormModal>
  );
}

export function newsLabelOf({ news }: NextStep): string {
  return news?.clears?.kind.endsWith("hold") ? "Record the release" : "Record the new ETA";
}

export function NewsModal({ shown, step, onClose }: StepModalProps) {
  const [opened] = useState(step);
  const [eta, setEta] = useInputState("");
  const [etaPlace, setEtaPlace] = useInputState("");
  const [note, setNote] = useInputState("");
  const { kind: cleared, bookingId } = opened.news?.clears ?? {};
  const isRelease = cleared?.endsWith("hold");
  const params = { path: { reference: shown.shipmentReference } };
  const body = { eta, etaPlace: eta && etaPlace, note, cleared, bookingId };
  const save = useAction(
    () => answerOf(api.POST("/api/v1/shipments/{reference}/reports", { params, body })),
    { onDone: onClose },
  );
  return (
    <FormModal
      title={newsLabelOf(opened)}
      intro="The case closes if the goods are now on time and nothing else is left to do, such as a pick-up."
      submitLabel="Record it"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!bookingId && (
        <SimpleGrid cols={2}>
          <TextInput
            type="date"
            label={isRelease ? "New ETA, if it has changed" : "New ETA"}
            required={!isRelease}
            data-autofocus
            value={eta}
            onChange={setEta}
          />
          <TextInput
            label="ETA at which port?"
            placeholder="None: at the door"
            disabled={!eta}
            value={etaPlace}
            onChange={setEtaPlace}
          />
        </SimpleGrid>
      )}
      <Textarea label="Your note" value={note} onChange={setNote} />
    </FormModal>
  );
}
