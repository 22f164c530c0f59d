import { Alert, Button, Group, Stack, Text, TextInput, Title } from "@mantine/core";
import { useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { formatMoney, formatStated } from "../ui/format.ts";
import { changedMoney, MoneyInput } from "../ui/money-input.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import type { Reply } from "./queries.ts";
import { Figure } from "./side-by-side.tsx";

type Money = Schemas["Money"];

const wordings = {
  book: {
    confirms: "They confirm the order",
    refuses: "They refuse the order",
    accept: "Accept their confirmation",
    refusalMeans:
      "The goods are at risk again, and can be ordered elsewhere. If they do carry them after all, you pay twice.",
  },
  cancel: {
    confirms: "They confirm the cancellation",
    refuses: "They refuse to cancel",
    accept: "Accept that it is cancelled",
    refusalMeans: "The booking stands, and so does its cost.",
  },
};

/** What a reply says of an order. It counts once a person accepts it. */
export function OrderAnswer({
  reply,
  order,
}: {
  reply: Reply;
  order: NonNullable<Reply["order"]>;
}) {
  const {
    kind = "other",
    reference = null,
    cost = null,
    eta = null,
    isPriceInDoubt,
  } = reply.answer ?? {};
  const [typed, setTyped] = useState<{ reference?: string; cost?: Money; eta?: string }>({});
  const [isCorrecting, setCorrecting] = useState(false);
  const wording = wordings[order.kind];

  const price = isPriceInDoubt ? null : (cost ?? order.cost);
  const typedReference = typed.reference?.trim();
  const correction = {
    bookingReference: (typedReference !== reference && typedReference) || undefined,
    cost: changedMoney(typed.cost, price),
    eta: (typed.eta !== eta?.slice(0, 10) && typed.eta) || undefined,
  };
  const accept = useAction((answer: "confirmed" | "declined") => {
    const body = { answer, ...(answer === "confirmed" && correction) };
    return answerOf(api.POST("/api/v1/replies/{id}/acceptance", { ...byId(reply.id), body }));
  });

  const mayConfirm = reply.allowed.includes("accept_confirmation");
  const mayDecline =
    reply.allowed.includes("accept_decline") && (reply.needsPerson || kind === "decline");
  const isRefusal = kind === "decline" || kind === "bounce";
  const hasTerms = order.kind === "book" && (!isRefusal || isCorrecting);
  const newPrice = !isRefusal && order.kind === "book" && changedMoney(cost, order.cost);
  const fee = order.kind === "cancel" && changedMoney(cost, order.cost);
  const arrival = eta ?? order.quotedEta;
  const titles = {
    confirmation: wording.confirms,
    decline: wording.refuses,
    bounce: "Our message may not have reached them",
    automatic: "This is an automatic reply",
    other: "No clear yes or no was read",
  };

  const referenceInput = mayConfirm && (isCorrecting || !reference) && (
    <TextInput
      aria-label="Their reference"
      placeholder="If blank, our own"
      maw={260}
      required={reference !== null}
      value={typed.reference ?? reference ?? ""}
      onChange={({ target }) => setTyped({ ...typed, reference: target.value })}
    />
  );
  const priceInput = mayConfirm && (isCorrecting || !price) && (
    <MoneyInput
      aria-label="Price"
      maw={260}
      required
      value={typed.cost ?? price ?? { ...order.cost, amount: "" }}
      onChange={(money) => setTyped({ ...typed, cost: money })}
    />
  );
  const arrivalInput = mayConfirm && isCorrecting && (
    <TextInput
      type="date"
      aria-label="Arrives"
      maw={200}
      required={eta !== null}
      value={typed.eta ?? eta?.slice(0, 10) ?? ""}
      onChange={({ target }) => setTyped({ ...typed, eta: target.value })}
    />
  );
  const priceNote = price
    ? `As approved.${cost ? "" : " No price was read here."}`
    : `They name an amount that could not be read. ${formatMoney(order.cost)} was approved.`;

  return (
    <form
      aria-label="Their answer"
      onSubmit={(event) => {
        event.preventDefault();
        if (mayConfirm && !accept.isPending) accept.mutate("confirmed");
      }}
    >
      <Stack gap="xs">
        <Title order={4} fz="sm">
          {titles[kind]}
        </Title>
        {newPrice && (
          <Alert color="orange" role="note" py="xs" title="The price has changed">
            They say {formatMoney(newPrice)}, and {formatMoney(order.cost)} was approved. If you
            accept, their price goes on record, and a manager may have to settle the difference.
          </Alert>
        )}
        {hasTerms && <TooLate eta={typed.eta ?? eta} {...order} />}
        {fee && (
          <Alert color="orange" role="note" py="xs" title={`They name ${formatMoney(fee)}`}>
            If that is a fee, a manager enters it afterwards, under Record the refund. Until then
            the whole price stays held.
          </Alert>
        )}
        {hasTerms && (
          <div>
            <Figure figure="answer reference" label="Their reference" input={referenceInput}>
              {reference}
            </Figure>
            <Figure
              figure="answer cost"
              label="Price"
              input={priceInput}
              note={!newPrice && !correction.cost && priceNote}
            >
              <Text span fz="lg" fw={650}>
                {price ? formatMoney(price) : "Not read"}
              </Text>
            </Figure>
            <Figure
              figure="answer eta"
              label="Arrives"
              input={arrivalInput}
              note={!correction.eta && <ArrivalNote eta={eta} quotedEta={order.quotedEta} />}
            >
              {arrival && formatStated(arrival)}
            </Figure>
          </div>
        )}
        {hasTerms && mayConfirm && (
          <Text size="xs" c="dimmed">
            This confirms every unit. If only some fit, accept it, and then report the rest as
            delayed on this booking, under New ETA or problem.
          </Text>
        )}
        <ProblemAlert error={accept.error} />
        <Group gap="xs">
          {mayDecline && kind === "decline" && (
            <Button size="xs" loading={accept.isPending} onClick={() => accept.mutate("declined")}>
              Accept their refusal
            </Button>
          )}
          {mayConfirm && (!isRefusal || isCorrecting) && (
            <Button
              type="submit"
              size="xs"
              variant={kind === "confirmation" ? "filled" : "default"}
              loading={accept.isPending}
            >
              {kind === "confirmation" ? wording.accept : "Take it as a confirmation"}
            </Button>
          )}
          {mayConfirm && !isCorrecting && (isRefusal || hasTerms) && (
            <Button size="xs" variant="subtle" onClick={() => setCorrecting(true)}>
              {isRefusal ? "It is not a refusal" : "Correct a figure"}
            </Button>
          )}
          {mayDecline && kind !== "decline" && (
            <ModalButton label="Take it as a refusal" size="xs" variant="subtle">
              {(close) => (
                <FormModal
                  title="Take it as a refusal"
                  intro={wording.refusalMeans}
                  submitLabel="Record the refusal"
                  action={accept}
                  onSubmit={() => accept.mutate("declined", { onSuccess: close })}
                  onClose={close}
                />
              )}
            </ModalButton>
          )}
        </Group>
      </Stack>
    </form>
  );
}

type Dates = Record<"eta" | "quotedEta" | "promisedBy", string | null>;

function TooLate({ eta, quotedEta, promisedBy }: Dates) {
  const isAfter = (other: string | null) => eta && other && eta.slice(0, 10) > other.slice(0, 10);
  if (!promisedBy || !isAfter(promisedBy) || (quotedEta && !isAfter(quotedEta))) return null;
  return (
    <Alert color="red" role="note" py="xs" title="This date misses the promise">
      The goods are promised by {formatStated(promisedBy)}. If you accept, the booking is on record,
      whoever approved it is told, and the case stays open. You can then propose to cancel it.
    </Alert>
  );
}

function ArrivalNote({ eta, quotedEta }: { eta: string | null; quotedEta: string | null }) {
  if (!quotedEta) return null;
  if (!eta) return "As quoted. No date was read here.";
  if (eta.slice(0, 10) <= quotedEta.slice(0, 10)) return null;
  return (
    <Text span inherit c="red" fw={600}>
      Later than the {formatStated(quotedEta)} that they quoted.
    </Text>
  );
}
