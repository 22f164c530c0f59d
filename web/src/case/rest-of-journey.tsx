import { Alert, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { MissingLegsFields, missingLegsOf, type TypedLegs } from "../freight/missing-legs.tsx";
import { leftOutOf } from "../freight/scope.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { counted, formatMoney } from "../ui/format.ts";

interface RestProps {
  caseId: string;
  option: Schemas["Option"];
}

/** What a quote leaves out, and what was added for it so that it can be compared. */
export function RestOfJourney({ caseId, option, mayChange }: RestProps & { mayChange: boolean }) {
  const { scope, missingLegs, baseCost } = option;
  if (!scope) return null;
  return (
    <Alert color={missingLegs ? "gray" : "yellow"} role="note" p="xs">
      <Text size="sm">
        The price leaves out {leftOutOf(scope)}.{" "}
        {missingLegs &&
          `That adds ${formatMoney(missingLegs.cost)} and ${counted(missingLegs.days, "day")}`}
        {missingLegs && baseCost && (
          <>
            , so it is compared at <b>{formatMoney(baseCost)}</b>
          </>
        )}
        {missingLegs && "."}
      </Text>
      {mayChange && (
        <ModalButton label={missingLegs ? "Change the rest" : "Add the rest"} size="xs" mt={6}>
          {(close) => <RestModal caseId={caseId} option={option} onClose={close} />}
        </ModalButton>
      )}
    </Alert>
  );
}

function RestModal({ caseId, option, onClose }: RestProps & { onClose(): void }) {
  const [legs, setLegs] = useState<TypedLegs>(option.missingLegs ?? {});
  const [source, setSource] = useInputState("");
  const save = useAction(
    () =>
      answerOf(
        api.POST("/api/v1/cases/{id}/options/{optionId}/correction", {
          params: { path: { id: caseId, optionId: option.id } },
          body: {
            missingLegs: missingLegsOf(legs),
            reason: source.trim() || "The rest of the journey was entered by hand.",
          },
        }),
      ),
    { onDone: onClose },
  );
  return (
    <FormModal
      title="The rest of the journey"
      intro={`It counts when quotes are compared. It is not ordered from ${option.provider}, so you arrange it yourself.`}
      submitLabel="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <MissingLegsFields required value={legs} onChange={setLegs} />
      <TextInput label="Where the figures come from" value={source} onChange={setSource} />
    </FormModal>
  );
}
