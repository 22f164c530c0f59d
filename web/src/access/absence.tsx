import { Alert, Button, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { formatStated } from "../ui/format.ts";
import { Section } from "../ui/section.tsx";

type Colleague = Schemas["Colleague"];
type Absence = Pick<Colleague, "deputyId" | "awayUntil">;

export function useColleagues(): Colleague[] | undefined {
  const query = {
    queryKey: ["colleagues"],
    queryFn: () => answerOf(api.GET("/api/v1/colleagues")),
  };
  return useQuery(query).data?.items;
}

/** Gives "Away until …" for somebody who is away, and nothing for the others. */
export function useAwayNote(): (id: string) => string | undefined {
  const people = useColleagues();
  return (id) => {
    const until = people?.find((person) => person.id === id)?.awayUntil;
    return until ? `Away until ${formatStated(until)}` : undefined;
  };
}

function saveAbsence(id: string, body: Absence) {
  return answerOf(api.PUT("/api/v1/colleagues/{id}/absence", { ...byId(id), body }));
}

export function MyAbsence() {
  const { id } = useMe();
  const people = useColleagues() ?? [];
  const me = people.find((each) => each.id === id);
  const back = useAction(
    () => saveAbsence(id, { deputyId: me?.deputyId ?? null, awayUntil: null }),
    {
      toastRefusal: true,
    },
  );
  if (!me) return null;
  const deputy = people.find((each) => each.id === me.deputyId);
  const covered = people.filter(({ standIn }) => standIn?.id === id);

  return (
    <Section
      title="When you are away"
      description="Your deputy gets the cards that wait too long. While you are away they get your cards, e-mails and cases at once."
      actions={
        <Group gap="xs">
          {me.awayUntil && (
            <Button loading={back.isPending} onClick={() => back.mutate()}>
              I am back
            </Button>
          )}
          <ModalButton label="Deputy and days away">
            {(close) => <AbsenceModal user={me} onClose={close} />}
          </ModalButton>
        </Group>
      }
    >
      <Facts>
        <Fact label="Deputy">{deputy?.name ?? "Nobody yet"}</Fact>
        <Fact label="You are" note={me.awayUntil && coverOf(me)}>
          {me.awayUntil ? `Away until ${formatStated(me.awayUntil)}` : "Here"}
        </Fact>
        <Fact label="You stand in for">
          {covered
            .map(({ name, awayUntil }) => `${name}, until ${formatStated(awayUntil ?? "")}`)
            .join("; ")}
        </Fact>
      </Facts>
    </Section>
  );
}

function coverOf({ standIn }: Colleague): string {
  return standIn
    ? `${standIn.name} has your work.`
    : "No deputy is here, so your work stays yours.";
}

interface AbsenceModalProps {
  user: { id: string };
  onClose(): void;
}

export function AbsenceModal({ user, onClose }: AbsenceModalProps) {
  const people = useColleagues();
  const person = people?.find(({ id }) => id === user.id);
  return people && person && <AbsenceForm person={person} people={people} onClose={onClose} />;
}

function AbsenceForm(props: { person: Colleague; people: Colleague[]; onClose(): void }) {
  const { person, people, onClose } = props;
  const others = people.filter(({ id }) => id !== person.id);
  const known = others.find(({ id }) => id === person.deputyId);
  const form = useForm({
    initialValues: { deputyId: known?.id ?? "", awayUntil: person.awayUntil ?? "" },
  });
  const { deputyId, awayUntil } = form.values;
  const save = useAction(
    () => saveAbsence(person.id, { deputyId: deputyId || null, awayUntil: awayUntil || null }),
    { onDone: onClose },
  );
  const deputy = others.find(({ id }) => id === deputyId);
  const choices = others.map(({ id, name, role, awayUntil: away }) => ({
    value: id,
    label: `${name} (${role}${away ? ", away" : ""})`,
  }));

  return (
    <FormModal
      title={`A deputy for ${person.name}`}
      intro="A deputy can approve only what their own role allows, and is no second person on their own card."
      submitLabel="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <NativeSelect
        label="Deputy"
        data={[{ value: "", label: "Nobody" }, ...choices]}
        data-autofocus
        {...form.getInputProps("deputyId")}
      />
      {deputy?.role === "operator" && person.role !== "operator" && (
        <Alert color="orange" py="xs" role="note">
          <Text size="sm">
            {deputy.name} is an operator. Cards above the operator limit, and cancellations, will
            still need a manager.
          </Text>
        </Alert>
      )}
      <TextInput
        type="date"
        label="Away until"
        description="From now to the end of that day. Blank for here."
        {...form.getInputProps("awayUntil")}
      />
    </FormModal>
  );
}
