import {
  Alert,
  Autocomplete,
  Checkbox,
  Divider,
  NativeSelect,
  SegmentedControl,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ApiProblem, answerOf, api, type Schemas } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { wayToBook } from "../booking/way-to-book.ts";
import { DayInput } from "../case/quote/fields.tsx";
import { onViewersClock } from "../case/quote/quote-form.ts";
import { spokenDay } from "../case/quote/spoken-day.ts";
import { FigureInput } from "../freight/cargo-fields.tsx";
import { MissingLegsFields } from "../freight/missing-legs.tsx";
import { leftOutOf, ScopeFields } from "../freight/scope.tsx";
import { modes } from "../mail/ask-form.tsx";
import type { Offer, Reply } from "../mail/queries.ts";
import { forwarderOf } from "../mail/replies.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { counted, formatCount, formatMoney, formatRoute, inYourTime, words } from "../ui/format.ts";
import { LeftOut } from "./left-out.tsx";
import { casesAtRisk, type Incident } from "./queries.ts";
import { BreaksAndCharges, grid, PriceFields } from "./rate-fields.tsx";
import {
  blankDraft,
  draftAfter,
  draftOfOffer,
  type Lane,
  type RateDraft,
  type RateForm,
  termsOf,
} from "./rate-form.ts";
import { formatCapacity } from "./rate-words.tsx";

type Outcome = Schemas["PricingOutcome"];

const pricings = [
  { value: "kg", label: "By the kilo" },
  { value: "unit", label: "By the unit" },
  { value: "wm", label: "By tonne or m³" },
];
/** It stands for the desk's own mail, whose connector the server picks. No name has a space. */
const byMail = "by mail";
const below = {
  inputWrapperOrder: ["label", "input", "description"] as ("label" | "input" | "description")[],
};

interface RateModalProps {
  shown: Incident;
  /** The reply that it comes from. */
  from?: { reply: Reply; offer?: Offer };
  /** The quote that this is a new version of. */
  earlier?: Schemas["SharedQuote"];
  onClose(): void;
}

export function RateModal({ shown, from, earlier, onClose }: RateModalProps) {
  const { policy, now, connectors } = useWorkspace();
  const { forwarders } = shown.mail;
  const asked = from && forwarderOf(from.reply, shown.mail);
  const form = useForm<RateDraft>({
    initialValues: {
      ...blankDraft(policy.currency, shown.lanes),
      ...(asked && { provider: asked.name }),
      ...(from?.offer && draftOfOffer(from.offer)),
      ...(earlier && draftAfter(earlier, now)),
      ...(earlier?.terms.forwarderId && { connector: byMail }),
    },
  });
  const draft = form.values;
  const eta = spokenDay(draft.eta, onViewersClock(now).slice(0, 10));

  const isNamed = ({ name }: { name: string }) =>
    name.toLowerCase() === draft.provider.trim().toLowerCase();
  const forwarderId = asked?.id ?? earlier?.terms.forwarderId ?? forwarders.find(isNamed)?.id;
  const ways = [
    ...(forwarderId ? [{ value: byMail, label: "An e-mail from here" }] : []),
    ...connectors.map((each) => ({ value: each.name, label: wayToBook(each) })),
  ];
  const usualWay = connectors.find(isNamed)?.name ?? (forwarderId ? byMail : "manual");
  const way = ways.find(({ value }) => value === draft.connector)?.value ?? usualWay;

  const body = {
    ...termsOf(draft),
    ...(way === byMail ? { forwarderId } : { connector: way }),
    caseIds: casesAtRisk(shown).length > 0 ? casesAtRisk(shown) : shown.caseIds,
    eta: eta ?? "",
    replyId: from?.reply.id,
    draftId: from?.offer?.id,
    supersedes: earlier?.id,
  };
  const preview = usePreview(eta && draft.provider && draft.breaks[0]?.rate ? body : null);
  const enter = useAction(
    async () => {
      if (draft.lanes.length === 0) throw new Error("Tick the lanes that the rate is for.");
      return answerOf(api.POST("/api/v1/shared-quotes", { body }));
    },
    { onDone: onClose },
  );
  const mayStandBeside =
    !earlier &&
    (draft.isAdditional ||
      preview.data?.replacesVersion ||
      (preview.error instanceof ApiProblem && preview.error.status === 409));

  return (
    <FormModal
      title={earlier ? `New offer from ${earlier.terms.provider}` : "Enter a rate"}
      intro={
        earlier
          ? "It replaces the old one on every case, and their open cards for it can no longer be approved."
          : "Each case gets its own price, by its own cargo. Nothing is ordered."
      }
      submitLabel="Price the cases"
      size="xl"
      action={enter}
      onSubmit={enter.mutate}
      onClose={onClose}
    >
      {from?.offer?.warnings.map((warning) => (
        <Alert key={warning} color="yellow" role="note" py="xs">
          {warning}
        </Alert>
      ))}
      <SegmentedControl
        aria-label="Priced"
        size="xs"
        data={pricings}
        {...form.getInputProps("per")}
      />
      <SimpleGrid {...grid}>
        <Autocomplete
          label="Forwarder"
          required
          data-autofocus
          readOnly={Boolean(asked ?? earlier)}
          data={[
            ...new Set(
              [...forwarders, ...connectors.filter(({ type }) => type !== "manual")].map(
                ({ name }) => name,
              ),
            ),
          ]}
          limit={6}
          comboboxProps={{ keepMounted: false }}
          {...form.getInputProps("provider")}
        />
        <PriceFields form={form} />
      </SimpleGrid>
      <BreaksAndCharges form={form} />
      <SimpleGrid {...grid}>
        <DayInput label="Arrives on" day={eta} {...form.getInputProps("eta")} />
        <FigureInput
          label={`Capacity, ${draft.per === "unit" ? "units" : "kg"}`}
          placeholder="Not stated"
          description={
            earlier?.capacityUsed
              ? `With the ${formatCapacity(earlier.capacityUsed, earlier.per)} already booked.`
              : "For all the cases together."
          }
          {...below}
          {...form.getInputProps("capacity")}
        />
        <NativeSelect
          label="How it is ordered"
          data={ways}
          {...form.getInputProps("connector")}
          value={way}
        />
      </SimpleGrid>
      <Lanes form={form} lanes={[...shown.lanes, ...(earlier?.terms.lanes ?? [])]} />
      <Preview
        outcome={preview.data}
        error={preview.error}
        capacity={body.capacity}
        draft={draft}
      />
      {mayStandBeside && (
        <Tick form={form} field="isAdditional" label="As well as their other rate, not instead" />
      )}
      <Divider label="The rest is optional" labelPosition="left" />
      <Details form={form} />
    </FormModal>
  );
}

type Body = ReturnType<typeof termsOf> & { caseIds: string[]; eta: string };

function usePreview(body: Body | null) {
  const [settled] = useDebouncedValue(JSON.stringify(body), 300);
  return useQuery({
    queryKey: ["shared-quotes", "preview", settled],
    queryFn() {
      const whole: Body | null = JSON.parse(settled);
      return whole && answerOf(api.POST("/api/v1/shared-quotes/preview", { body: whole }));
    },
    placeholderData: keepPreviousData,
  });
}

interface PreviewProps {
  outcome: Outcome | null | undefined;
  error: Error | null;
  capacity: number | null;
  draft: RateDraft;
}

/** What the rate comes to, while the forwarder is still on the line. */
function Preview({ outcome, error, capacity, draft }: PreviewProps) {
  // A figure that is half typed is no fault yet.
  const refusal = error instanceof ApiProblem && error.code === "invalid_request" ? null : error;
  if (!outcome) {
    return (
      <Alert role="status" color={refusal ? "red" : "brand"} py="xs">
        {refusal?.message ?? "What it comes to is worked out here as you type."}
      </Alert>
    );
  }
  const { priced, leftOut, total, capacityWanted, replacesVersion } = outcome;
  const per = draft.per === "unit" ? "unit" : "kg";
  const late = priced.filter(({ option }) => !option.keepsPromise).length;
  const barred = priced.flatMap(({ option, ...which }) =>
    option.ineligibleBecause.slice(0, 1).map(({ message }) => ({ ...which, message })),
  );
  const wanted = `${formatCapacity(capacityWanted, per)}${per === "kg" ? " of chargeable weight" : ""}`;
  const notes = [
    capacity !== null && capacityWanted > capacity
      ? `They come to ${wanted}, so not all will fit.`
      : `They come to ${wanted}.`,
    late > 0 && `On ${formatCount(late)} it still misses a promise.`,
    replacesVersion && "It replaces their earlier rate on every case.",
  ];
  return (
    <Alert
      role="status"
      py="xs"
      title={`${counted(priced.length, "case")}${total ? ` for ${formatMoney(total)}` : ""}`}
    >
      <Stack gap={6}>
        {priced.length > 0 && <Text size="sm">{notes.filter(Boolean).join(" ")}</Text>}
        <LeftOut title="Priced, but cannot be booked" cases={barred} />
        <LeftOut title="Not priced" cases={leftOut} />
      </Stack>
    </Alert>
  );
}

function Lanes({ form, lanes }: { form: RateForm; lanes: Lane[] }) {
  const nameOf = (lane: Lane) => formatRoute(lane) || "With no places given";
  const byName = new Map(lanes.map((lane) => [nameOf(lane), lane]));
  if (byName.size < 2) return null;
  return (
    <Checkbox.Group
      label="Lanes that it is for"
      value={form.values.lanes.map(nameOf)}
      onChange={(names) =>
        form.setFieldValue(
          "lanes",
          names.flatMap((name) => byName.get(name) ?? []),
        )
      }
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} mt={6} verticalSpacing={6}>
        {[...byName.keys()].map((name) => (
          <Checkbox key={name} value={name} label={name} />
        ))}
      </SimpleGrid>
    </Checkbox.Group>
  );
}

function Tick({ form, field, label }: { form: RateForm; field: keyof RateDraft; label: string }) {
  return <Checkbox label={label} {...form.getInputProps(field, { type: "checkbox" })} />;
}

function Details({ form }: { form: RateForm }) {
  const { policy } = useWorkspace();
  const { mode, scope, legs, per } = form.values;
  const isADay = form.getInitialValues().expiresAt.length === 10;
  return (
    <>
      <SimpleGrid {...grid}>
        <NativeSelect
          label="Mode"
          data={modes.map((value) => ({ value, label: words(value) }))}
          {...form.getInputProps("mode")}
        />
        <TextInput
          label="Valid until"
          type={isADay ? "date" : "datetime-local"}
          description={`${isADay ? "" : inYourTime} If blank, ${counted(policy.defaultQuoteValidityHours, "hour")}.`}
          {...below}
          {...form.getInputProps("expiresAt")}
        />
        <TextInput label="Their quote number" {...form.getInputProps("quoteNumber")} />
        <ScopeFields
          mode={mode}
          value={scope}
          onChange={(typed) => form.setFieldValue("scope", typed)}
        />
        {per !== "unit" && (
          <FigureInput
            label="Volumetric divisor, cm³ a kg"
            placeholder="The mode's usual"
            {...form.getInputProps("volumeDivisor")}
          />
        )}
        <Stack gap="xs" justify="center">
          <Tick form={form} field="surchargesFinal" label="The surcharges are final" />
          <Tick form={form} field="capacityConfirmed" label="The capacity is confirmed" />
          <Tick form={form} field="takesDangerousGoods" label="It covers dangerous goods" />
        </Stack>
      </SimpleGrid>
      {leftOutOf(scope) && (
        <Alert color="yellow" role="note" py="xs" title={`The rate leaves out ${leftOutOf(scope)}`}>
          <Text size="sm" mb={6}>
            Add that for one shipment, to compare it with a door-to-door quote.
          </Text>
          <MissingLegsFields value={legs} onChange={(typed) => form.setFieldValue("legs", typed)} />
        </Alert>
      )}
    </>
  );
}
