import { Alert, Radio, Stack, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useInputState } from "@mantine/hooks";
import type { ReactNode } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { formatMoney, words } from "../ui/format.ts";
import { changedMoney } from "../ui/money-input.tsx";
import { MismatchNote } from "./booking-notes.tsx";
import { BookedOnInput, blankTerms, TermsFields, typedTerms } from "./terms-fields.tsx";

// Three ways in which a person tells us what the carrier holds.

export interface BookingModalProps {
  booking: Schemas["Booking"];
  onClose(): void;
}

export function AnswerModal(props: BookingModalProps) {
  const isOfBooking = !props.booking.cancellations.some(({ settled }) => !settled);
  const [eta, setEta] = useInputState("");
  return (
    <OutcomeModal
      {...props}
      title="Record the carrier's answer"
      intro="If you have no clear answer yet, leave this. Do not order it a second time."
      outcomes={["confirmed", "declined"]}
      termsOn={isOfBooking ? "confirmed" : undefined}
      moreTerms={
        <TextInput
          type="date"
          label="It arrives on"
          description="At the door. If blank, as approved."
          value={eta}
          onChange={setEta}
        />
      }
      send={({ outcome: answer, evidence: note, ...terms }) => {
        const body = { answer, note, ...terms, eta: eta || undefined };
        const request = { ...byId(props.booking.id), body };
        return answerOf(api.POST("/api/v1/bookings/{id}/answer", request));
      }}
    />
  );
}

const attestable = ["booked", "not_booked", "cancelled", "not_cancelled"] as const;

export function AttestModal(props: BookingModalProps) {
  const { id, allowed } = props.booking;
  return (
    <OutcomeModal
      {...props}
      title="Record what the carrier holds"
      intro="This goes on the record under your name. You can say that they do not have it only once the request can no longer arrive."
      outcomes={attestable.filter((outcome) => allowed.includes(`attest_${outcome}`))}
      termsOn="booked"
      needsEvidence
      send={(body) =>
        answerOf(api.POST("/api/v1/bookings/{id}/attestation", { ...byId(id), body }))
      }
    />
  );
}

export function SettleModal(props: BookingModalProps) {
  const { id, carriage, standing } = props.booking;
  const found = useForm({ initialValues: { units: "", eta: "", bookedOn: "" } });
  const said = { ...found.values, units: Number(found.values.units) || undefined };
  return (
    <OutcomeModal
      {...props}
      title="Settle the difference"
      intro="Say what you keep. Keeping a booking is spending, so your limit applies. To be rid of one, cancel it first."
      outcomes={standing.length > 0 ? ["booked", "not_booked"] : ["not_booked", "booked"]}
      about={<MismatchNote booking={props.booking} />}
      termsOn="booked"
      needsEvidence
      defaultsToCarrier
      moreTerms={
        !carriage && (
          <>
            <TextInput
              type="number"
              min={1}
              required
              label="Units that it carries"
              description="Ask the carrier. Any others stay at risk."
              {...found.getInputProps("units")}
            />
            <TextInput type="date" required label="It arrives on" {...found.getInputProps("eta")} />
            <BookedOnInput {...found.getInputProps("bookedOn")} />
          </>
        )
      }
      send={(ruling) => {
        const request = { ...byId(id), body: { ...ruling, ...said } };
        return answerOf(api.POST("/api/v1/bookings/{id}/settlement", request));
      }}
    />
  );
}

interface OutcomeModalProps<Outcome> extends BookingModalProps {
  title: string;
  intro: string;
  outcomes: Outcome[];
  /** The outcome that comes with a reference and a cost. */
  termsOn?: NoInfer<Outcome>;
  moreTerms?: ReactNode;
  about?: ReactNode;
  needsEvidence?: boolean;
  defaultsToCarrier?: boolean;
  send(
    said: { outcome: Outcome; evidence: string } & Partial<ReturnType<typeof typedTerms>>,
  ): Promise<unknown>;
}

function OutcomeModal<Outcome extends string>(props: OutcomeModalProps<Outcome>) {
  const { booking, outcomes, termsOn, defaultsToCarrier, onClose } = props;
  const approved = booking.action.cost;
  const terms = blankTerms(approved.currency);
  const form = useForm({ initialValues: { outcome: outcomes[0] as string, terms, evidence: "" } });
  const hasTerms = form.values.outcome === termsOn;
  const record = useAction(
    ({ outcome, terms, evidence }: typeof form.values) =>
      props.send({ outcome: outcome as Outcome, evidence, ...(hasTerms && typedTerms(terms)) }),
    { onDone: onClose },
  );

  return (
    <FormModal
      title={props.title}
      intro={props.intro}
      submitLabel="Record it"
      action={record}
      onSubmit={() => record.mutate(form.values)}
      onClose={onClose}
    >
      {props.about}
      <Radio.Group label="Outcome" {...form.getInputProps("outcome")}>
        <Stack gap={6} mt={6}>
          {outcomes.map((outcome) => (
            <Radio key={outcome} value={outcome} label={words(outcome)} />
          ))}
        </Stack>
      </Radio.Group>
      {hasTerms && (
        <TermsFields
          required={!defaultsToCarrier}
          blankCostMeans={defaultsToCarrier ? "what the carrier's books say" : undefined}
          {...form.getInputProps("terms")}
        />
      )}
      {hasTerms && !defaultsToCarrier && changedMoney(form.values.terms.cost, approved) && (
        <Alert color="orange" role="note" py="xs">
          {formatMoney(approved)} was approved. Check the figure: a manager may have to settle the
          difference.
        </Alert>
      )}
      {hasTerms && props.moreTerms}
      <Textarea
        label="How you know"
        description="Who you spoke to, or what you were sent."
        required={props.needsEvidence}
        {...form.getInputProps("evidence")}
      />
    </FormModal>
  );
}
