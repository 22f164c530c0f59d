import { Badge, Box, Button, Group, Paper, Progress, Stack, Text, Title } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { usePropose } from "../approval/use-propose.ts";
import { doorToDoor, formatScope } from "../freight/scope.tsx";
import { formatCapacity } from "../incident/rate-words.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { ModalButton, ReasonModal } from "../ui/form-modal.tsx";
import { counted, formatEta, formatMoney, inViewersZone } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { AttachButton, AttachedFact, RemoveFileModal } from "./attachments.tsx";
import { CorrectQuoteModal } from "./correct-quote-modal.tsx";
import { isDecidingOn, isHeld } from "./deciding.ts";
import { PartModal } from "./part-modal.tsx";
import { QuoteModal } from "./quote/quote-modal.tsx";
import { nameOfQuote, rewordRuling, titleOf } from "./quote-names.ts";
import { RestOfJourney } from "./rest-of-journey.tsx";
import { Working } from "./working.tsx";

type Option = Schemas["Option"];

export function isSuperseded({ ineligibleBecause }: Option): boolean {
  return ineligibleBecause.some(({ code }) => code === "quote_superseded");
}

export function isBooked({ ineligibleBecause }: Option): boolean {
  return ineligibleBecause.some(({ code }) => code === "already_booked");
}

export function OptionCard({ option, shown }: { option: Option; shown: Schemas["Case"] }) {
  const isDeciding = isDecidingOn(shown);
  const isRecommended = isDeciding && shown.recommendation.optionId === option.id;
  const isBlocked = isDeciding && shown.blocked?.optionId === option.id;
  const scope = option.scope ?? (option.byMail && doorToDoor);
  // Until its price is whole, its score and saving would beat quotes that are better.
  const isScored = isDeciding && (isRecommended || !option.scope || Boolean(option.missingLegs));
  const worked = option.split ?? option.rated;
  const mayCorrect =
    shown.allowed.includes("add_option") && !isSuperseded(option) && !isBooked(option);
  const byDefault = (field: Option["assumed"][number]) =>
    option.assumed.includes(field) && " (a default)";

  return (
    <Paper
      component="article"
      aria-label={option.id}
      p="md"
      style={isRecommended ? { outline: "2px solid var(--mantine-color-brand-5)" } : undefined}
    >
      <Stack gap="sm" h="100%">
        <Box>
          <Group justify="space-between" gap="xs" wrap="nowrap">
            <Title order={3} miw={0}>
              {titleOf(option)}
            </Title>
            {isRecommended && (
              <Badge variant="filled">
                {isHeld(shown) ? "Best, if goods are ready" : "Recommended"}
              </Badge>
            )}
            {isBlocked && <Badge color="orange">Best, but blocked</Badge>}
            {isBooked(option) && <Badge>Chosen</Badge>}
            {isDeciding && !option.eligible && !isBlocked && !isBooked(option) && (
              <Badge color="gray">{isSuperseded(option) ? "Replaced" : "Cannot be booked"}</Badge>
            )}
          </Group>
          <Text size="xs" c="dimmed">
            {option.byMail ? "By e-mail" : option.provider}
            {option.quoteVersion > 1 && ` · Version ${option.quoteVersion}`} · {option.id}
          </Text>
        </Box>
        <Text fz="xl" fw={650} lts={-0.4} lh={1.1}>
          {formatMoney(option.cost)}
        </Text>
        <Facts>
          <Fact
            label={isBooked(option) ? "Quoted to arrive" : "Arrives"}
            note={arrivalNote(option)}
          >
            {formatEta(option.eta)} {isDeciding && !isBooked(option) && <Punctuality {...option} />}
          </Fact>
          <Fact label="Covers">{scope && formatScope(scope, option.mode)}</Fact>
          <Fact label={option.keepsPromise ? "Protects" : "Carries"}>
            {counted(option.unitsProtected, "unit")}
          </Fact>
          {option.shared && <SharedFact {...option.shared} />}
          <Fact label="Net benefit">
            {isScored && option.netBenefit && formatMoney(option.netBenefit)}
          </Fact>
          <Fact label="ETA confidence">
            {Math.round(option.confidence * 100)}%{byDefault("confidence")}
          </Fact>
          <Fact label="Expires">
            <Timestamp at={option.expiresAt} relative />
            {byDefault("expiresAt")}
          </Fact>
          <AttachedFact
            attachments={shown.attachments.filter(({ optionId }) => optionId === option.id)}
          />
        </Facts>
        <RestOfJourney caseId={shown.id} option={option} mayChange={mayCorrect} />
        {worked && (
          <Box c="dimmed">
            <Working {...worked} />
          </Box>
        )}
        {isDeciding && option.eligible && <ProposeButton option={option} shown={shown} />}
        {isScored && <ScoreParts {...option} />}
        {isDeciding && option.lostBecause && (
          <Text size="xs" c="dimmed">
            {inViewersZone(rewordRuling(option.lostBecause, shown.options))}
          </Text>
        )}
        <QuoteActions option={option} shown={shown} />
      </Stack>
    </Paper>
  );
}

function SharedFact({ id, per, capacity, uses }: NonNullable<Option["shared"]>) {
  const share =
    capacity !== null &&
    `It takes ${formatCapacity(uses, per)} of their ${formatCapacity(capacity, per)}.`;
  return (
    <Fact label="Shared" note={share}>
      <TextLink to="/incident" search={{ quote: id }}>
        With other cases
      </TextLink>
    </Fact>
  );
}

function QuoteActions({ option, shown }: { option: Option; shown: Schemas["Case"] }) {
  const { allowed } = shown;
  const attachments = shown.attachments.filter(({ optionId }) => optionId === option.id);
  const isDivisible = (option.split ?? option.rated) && option.unitsProtected > 1;
  if (!allowed.includes("attach")) return null;
  return (
    <Group gap={4} ml={-7} mt="auto">
      {allowed.includes("add_option") &&
        !isSuperseded(option) &&
        !option.byMail &&
        !option.shared && (
          <ModalButton label="New offer" variant="subtle" size="compact-xs">
            {(close) => <QuoteModal shown={shown} earlier={option} onClose={close} />}
          </ModalButton>
        )}
      {allowed.includes("add_option") && !isBooked(option) && (
        <ModalButton label="Correct" variant="subtle" size="compact-xs">
          {(close) => <CorrectQuoteModal caseId={shown.id} option={option} onClose={close} />}
        </ModalButton>
      )}
      {allowed.includes("propose") && isDivisible && !isSuperseded(option) && (
        <ModalButton label="Fewer units" variant="subtle" size="compact-xs">
          {(close) => <PartModal caseId={shown.id} option={option} onClose={close} />}
        </ModalButton>
      )}
      <AttachButton caseId={shown.id} optionId={option.id} />
      {attachments.length > 0 && (
        <ModalButton label="Remove a file" variant="subtle" size="compact-xs">
          {(close) => (
            <RemoveFileModal caseId={shown.id} attachments={attachments} onClose={close} />
          )}
        </ModalButton>
      )}
    </Group>
  );
}

function arrivalNote({ eta, quotedEta, missingLegs }: Option) {
  if (!quotedEta || quotedEta === eta) return null;
  return `At the door${missingLegs ? "" : ", as a guess"}. They quote ${formatEta(quotedEta)}.`;
}

function Punctuality({ keepsPromise, eta }: Option) {
  const shortfall = eta ? "misses the promise" : "keeps no promise";
  return (
    <Text span size="xs" fw={600} c={keepsPromise ? "teal" : "red"}>
      {keepsPromise ? "keeps the promise" : shortfall}
    </Text>
  );
}

interface ProposeButtonProps {
  option: Schemas["Option"];
  shown: Schemas["Case"];
}

function ProposeButton({ option, shown }: ProposeButtonProps) {
  const isRecommended = shown.recommendation.optionId === option.id;
  const choice = { caseId: shown.id, optionId: option.id, caseVersion: shown.version };
  const propose = usePropose(choice, { toastRefusal: isRecommended });

  if (!shown.allowed.includes("propose")) return null;
  if (isRecommended) {
    return (
      <Button aria-keyshortcuts="p" loading={propose.isPending} onClick={() => propose.mutate("")}>
        Propose
      </Button>
    );
  }
  return (
    <ModalButton label="Choose this instead">
      {(close) => (
        <ReasonModal
          title={`Propose ${nameOfQuote(option, shown.options)}`}
          intro="It is not the recommendation, so your reason goes on the card."
          submitLabel="Propose"
          required
          action={propose}
          onClose={close}
        />
      )}
    </ModalButton>
  );
}

const parts = [
  { key: "promise", label: "On time", outOf: 50 },
  { key: "coverage", label: "Quantity", outOf: 20 },
  { key: "cost", label: "Low price", outOf: 20 },
  { key: "confidence", label: "Sure ETA", outOf: 10 },
] as const;

function ScoreParts({ score, scoreParts }: Schemas["Option"]) {
  return (
    <Box>
      <Text size="sm" fw={600} mb={4}>
        Score {score} of 100 points
      </Text>
      <Group gap={8} grow wrap="nowrap" align="flex-start">
        {parts.map(({ key, label, outOf }) => (
          <Box key={key}>
            <Progress value={(scoreParts[key] / outOf) * 100} size={5} aria-label={label} />
            <Text fz={11} c="dimmed" mt={3} lh={1.3} style={{ whiteSpace: "nowrap" }}>
              {label}
              <br />
              {Number(scoreParts[key].toFixed(1))} of {outOf}
            </Text>
          </Box>
        ))}
      </Group>
    </Box>
  );
}
