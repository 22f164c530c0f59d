import { Button, SegmentedControl, Stack, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { Schemas } from "../api/client.ts";
import type { paths } from "../api/schema.gen.ts";
import type { Action } from "../api/use-action.ts";
import { doorToDoor, ScopeFields } from "../freight/scope.tsx";
import { AmountInput, changedMoney, typedMoney } from "../ui/money-input.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";

type Link = Schemas["ForwarderPage"];
type Posted = paths["/api/v1/forwarder-link/answers"]["post"]["requestBody"];
export type Answer = Posted["content"]["application/json"]["answer"];

/** A phone zooms in on an input with smaller letters. */
const size = "md";

function blankAnswer({ order, currency }: Link) {
  return {
    says: "yes",
    cost: order?.cost ?? { amount: "", currency },
    eta: "",
    expiresAt: "",
    scope: doorToDoor,
    reference: "",
    note: "",
  };
}

function answerTo({ order }: Link, typed: ReturnType<typeof blankAnswer>): Answer {
  const { says, cost, reference, note, ...terms } = typed;
  if (says === "no") return { kind: "decline", note };
  if (order) {
    const price = changedMoney(cost, order.cost);
    return { kind: "confirmation", reference, cost: price, eta: terms.eta, note };
  }
  return { kind: "quote", cost: typedMoney(cost), quoteNumber: reference, note, ...terms };
}

const wordings = {
  request: { yes: "Quote", send: "Send the quote", decline: "Decline to quote" },
  order: { yes: "Confirm", send: "Confirm the order", decline: "Decline the order" },
};

export function AnswerForm({ link, send }: { link: Link; send: Action<Answer> }) {
  const form = useForm({ initialValues: blankAnswer(link) });
  const field = (name: keyof typeof form.values) => ({ size, ...form.getInputProps(name) });
  const wording = wordings[link.order ? "order" : "request"];
  const declines = form.values.says === "no";
  const choices = [
    { value: "yes", label: wording.yes },
    { value: "no", label: "Decline" },
  ];

  return (
    <form
      onSubmit={form.onSubmit((typed) => {
        if (!send.isPending) send.mutate(answerTo(link, typed));
      })}
    >
      <Stack gap="sm">
        <SegmentedControl aria-label="Your answer" fullWidth data={choices} {...field("says")} />
        {!declines && link.order && (
          <>
            <TextInput label="Your booking reference" maxLength={60} {...field("reference")} />
            <AmountInput
              label="Total price"
              description="Change it only if it differs from the order."
              required
              usual={[link.order.cost.currency]}
              {...field("cost")}
            />
            <TextInput
              label="Arrives on"
              description="Only if it differs from the order."
              type="date"
              {...field("eta")}
            />
          </>
        )}
        {!declines && !link.order && (
          <>
            <AmountInput
              label="Total price"
              description="For this cargo, with all surcharges."
              required
              usual={[link.currency]}
              {...field("cost")}
            />
            <TextInput label="Arrives on" type="date" required {...field("eta")} />
            <ScopeFields
              size={size}
              mode={link.mode}
              value={form.values.scope}
              onChange={(scope) => form.setFieldValue("scope", scope)}
            />
            <TextInput label="Valid until" type="date" {...field("expiresAt")} />
            <TextInput label="Your quote number" maxLength={60} {...field("reference")} />
          </>
        )}
        <Textarea label="Note" autosize minRows={2} maxLength={2000} {...field("note")} />
        <ProblemAlert error={send.error} />
        <Button type="submit" size={size} loading={send.isPending}>
          {declines ? wording.decline : wording.send}
        </Button>
      </Stack>
    </form>
  );
}
