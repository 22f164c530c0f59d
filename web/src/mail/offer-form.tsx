import {
  Alert,
  Badge,
  Button,
  Checkbox,
  Group,
  List,
  Stack,
  Text,
  TextInput,
  Title,
} from "@mantine/core";
import { useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { Working } from "../case/working.tsx";
import { FigureInput, figureOf, typedFigure } from "../freight/cargo-fields.tsx";
import { formatMeasure } from "../freight/cargo-summary.tsx";
import { MissingLegsFields, missingLegsOf, type TypedLegs } from "../freight/missing-legs.tsx";
import { formatScope, leftOutOf, type Scope, ScopeFields } from "../freight/scope.tsx";
import { formatMoney, formatStated, words } from "../ui/format.ts";
import { changedMoney, MoneyInput } from "../ui/money-input.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import type { Offer } from "./queries.ts";
import { Figure } from "./side-by-side.tsx";

/** What a person has typed over an offer. */
interface Edits {
  cost?: Schemas["Money"];
  weight?: string;
  eta?: string;
  expiresAt?: string;
  scope?: Scope;
  legs?: TypedLegs;
  isAdditional?: boolean;
  surchargesFinal?: boolean;
  capacityConfirmed?: boolean;
}

const dayOf = (stated: string | null) => stated?.slice(0, 10) ?? "";

/** Only what differs is sent, since the record says which figures were a person's. */
function correctionOf(offer: Offer, edits: Edits) {
  const { scope = offer.scope } = edits;
  const weightKg = figureOf(edits.weight ?? "");
  const day = (field: "eta" | "expiresAt") =>
    (edits[field] !== dayOf(offer[field]) && edits[field]) || undefined;
  return {
    cost: changedMoney(edits.cost, offer.cost),
    chargeableWeightKg: weightKg === offer.chargeableWeightKg ? undefined : weightKg,
    eta: day("eta"),
    expiresAt: day("expiresAt"),
    scope: leftOutOf(scope) === leftOutOf(offer.scope) ? undefined : scope,
    missingLegs: leftOutOf(scope) ? missingLegsOf(edits.legs ?? {}) : undefined,
    isAdditional: edits.isAdditional || undefined,
    surchargesFinal: edits.surchargesFinal || undefined,
    capacityConfirmed: edits.capacityConfirmed || undefined,
  };
}

export function confirmOffer({ id }: Offer, body: Partial<ReturnType<typeof correctionOf>> = {}) {
  return answerOf(api.POST("/api/v1/quote-drafts/{id}/confirmation", { ...byId(id), body }));
}

interface OfferFormProps {
  offer: Offer;
  title: string;
  mayConfirm: boolean;
  /** Set where another quote of this forwarder's is on the case. */
  other?: "earlier" | "later";
  onEdit?(): void;
}

export function OfferForm({ offer, title, mayConfirm, other, onEdit }: OfferFormProps) {
  const [edits, setEdits] = useState<Edits>({});
  const [isCorrecting, setCorrecting] = useState(false);
  const confirm = useAction(() => confirmOffer(offer, correctionOf(offer, edits)));
  const isOpen = mayConfirm && !offer.optionId;
  const leftOut = leftOutOf(edits.scope ?? offer.scope);

  function edit(change: Edits) {
    setEdits({ ...edits, ...change });
    onEdit?.();
  }
  const tick = (field: "isAdditional" | "surchargesFinal" | "capacityConfirmed", label: string) => (
    <Checkbox
      label={label}
      checked={edits[field] ?? false}
      onChange={({ target }) => edit({ [field]: target.checked })}
    />
  );

  return (
    <form
      aria-label={title}
      onSubmit={(event) => {
        event.preventDefault();
        if (isOpen && !confirm.isPending) confirm.mutate();
      }}
    >
      <Stack gap="xs">
        <Group gap="xs">
          <Title order={4} fz="sm">
            {title}
          </Title>
          {offer.mode && <Badge color="gray">{words(offer.mode)}</Badge>}
          {offer.optionId && <Badge color="teal">Confirmed</Badge>}
        </Group>
        {offer.warnings.length > 0 && (
          <Alert color="yellow" role="note" py="xs">
            <List size="sm" listStyleType="none" p={0} spacing={4}>
              {offer.warnings.map((warning) => (
                <List.Item key={warning}>{warning}</List.Item>
              ))}
            </List>
          </Alert>
        )}
        <Figures {...{ offer, edits, edit, isOpen, isCorrecting }} />
        {isOpen && leftOut && (
          <Alert color="yellow" role="note" py="xs" title={`The price leaves out ${leftOut}`}>
            <Text size="sm" mb={6}>
              Add that, now or later, to compare it with a door-to-door quote.
            </Text>
            <MissingLegsFields value={edits.legs ?? {}} onChange={(legs) => edit({ legs })} />
          </Alert>
        )}
        {isOpen && tick("surchargesFinal", "They say that the surcharges are final")}
        {isOpen && tick("capacityConfirmed", "They say that the space is confirmed")}
        {isOpen && other && tick("isAdditional", `As well as their ${other} quote, not instead`)}
        <ProblemAlert error={confirm.error} />
        {isOpen && (
          <Group gap="xs">
            <Button type="submit" size="xs" variant="light" loading={confirm.isPending}>
              Confirm this quote
            </Button>
            {!isCorrecting && (
              <Button size="xs" variant="subtle" onClick={() => setCorrecting(true)}>
                Correct a figure
              </Button>
            )}
          </Group>
        )}
      </Stack>
    </form>
  );
}

interface FiguresProps {
  offer: Offer;
  edits: Edits;
  edit(change: Edits): void;
  isOpen: boolean;
  isCorrecting: boolean;
}

/** What was read is shown as text, and what was not as an input. */
function Figures({ offer, edits, edit, isOpen, isCorrecting }: FiguresProps) {
  const { id, cost, eta, expiresAt, chargeableWeightKg, scope, mode } = offer;
  const isTyped = (read: unknown) => isOpen && (isCorrecting || !read);
  const hasRate = offer.quoted.some(({ field }) => field === "rate");
  const correction = correctionOf(offer, edits);
  const isRepriced = correction.chargeableWeightKg !== undefined && !correction.cost;

  const dayInput = (field: "eta" | "expiresAt", label: string) =>
    isTyped(offer[field]) && (
      <TextInput
        type="date"
        aria-label={label}
        maw={200}
        required={field === "eta" || offer[field] !== null}
        value={edits[field] ?? dayOf(offer[field])}
        onChange={({ target }) => edit({ [field]: target.value })}
      />
    );
  const priceInput = isTyped(cost) && (
    <MoneyInput
      aria-label="Price"
      maw={260}
      required={!isRepriced}
      value={edits.cost ?? cost ?? undefined}
      onChange={(typed) => edit({ cost: typed })}
    />
  );
  const weightInput = hasRate && isTyped(chargeableWeightKg) && (
    <FigureInput
      aria-label="Charged weight, kg"
      maw={200}
      rightSection="kg"
      value={edits.weight ?? typedFigure(chargeableWeightKg ?? undefined)}
      onChange={({ target }) => edit({ weight: target.value })}
    />
  );
  const scopeInput = isTyped(scope) && (
    <ScopeFields
      value={edits.scope ?? scope}
      mode={mode}
      onChange={(typed) => edit({ scope: typed })}
    />
  );
  const working = isRepriced
    ? "It is worked out again at your weight when you confirm."
    : offer.working.length > 0 && <Working working={offer.working} />;

  return (
    <div>
      <Figure figure={`${id} cost`} label="Price" input={priceInput} note={working}>
        <Text span fz="lg" fw={650}>
          {cost ? formatMoney(cost) : "Not read"}
        </Text>
      </Figure>
      <Figure figure={`${id} chargeableWeightKg`} label="Charged weight" input={weightInput}>
        {formatMeasure(chargeableWeightKg ?? undefined, "kg")}
      </Figure>
      <Figure figure={`${id} eta`} label="Arrives" input={dayInput("eta", "Arrives")}>
        {eta ? formatStated(eta) : "Not read"}
      </Figure>
      <Figure
        figure={`${id} expiresAt`}
        label="Valid until"
        input={dayInput("expiresAt", "Valid until")}
        note={isOpen && !expiresAt && "If blank, as long as the policy says."}
      >
        {expiresAt && formatStated(expiresAt)}
      </Figure>
      <Figure figure={`${id} scope`} label="Covers" input={scopeInput}>
        {formatScope(scope, mode)}
      </Figure>
      <Figure figure={`${id} quoteNumber`} label="Their number">
        {offer.quoteNumber}
      </Figure>
    </div>
  );
}
