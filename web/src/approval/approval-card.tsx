import { Alert, Box, Divider, Group, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { AttachedFact } from "../case/attachments.tsx";
import { RestOfJourney } from "../case/rest-of-journey.tsx";
import { Working } from "../case/working.tsx";
import { Letter } from "../mail/letter.tsx";
import { NewerReplyAlert } from "../mail/order-mail.tsx";
import { BesidePlanNote } from "../plan/beside-plan-note.tsx";
import { CargoFacts } from "../quotes/cargo-facts.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { counted, formatMoney, formatRoute } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { Figures, Goods, OtherOffers } from "./brief.tsx";
import { CardDetails } from "./card-details.tsx";
import { Concerns, Part, Signatures, SinceProposed } from "./card-sections.tsx";
import { CardStatusBadge } from "./card-status.tsx";
import { type DecidingProps, DecisionBar } from "./decision-bar.tsx";

type Card = Schemas["Card"];

/** The card shows the server's frozen proposal, and a decision names the digest that it shows. */
export function ApprovalCard({ card, sendDecision }: DecidingProps) {
  const { action, grounds } = card;
  const route = action.kind === "book" && formatRoute(action);
  const chosenId = action.kind === "book" && action.optionId;
  const chosen = grounds?.assessment.options.find(({ id }) => id === chosenId);
  const worked = chosen?.split ?? chosen?.rated;

  return (
    <Paper component="article" aria-label={`Card ${card.id}`}>
      <Stack p={{ base: "md", sm: "lg" }} gap="md">
        <Group justify="space-between" align="flex-start" gap={6}>
          <Box miw={0}>
            <Title order={2} fz="xl" lts={-0.3} lh={1.25}>
              {headlineOf(action)}
            </Title>
            <Text c="dimmed" size="sm">
              {[card.shipmentReference, route].filter(Boolean).join(" · ")}
            </Text>
          </Box>
          <CardStatusBadge {...card} />
        </Group>
        <SinceProposed card={card} />
        {action.message && card.status === "ready_for_human_approval" && (
          <NewerReplyAlert action={action} />
        )}
        {action.kind === "book" && !action.plan && card.status === "ready_for_human_approval" && (
          <BesidePlanNote caseId={action.caseId} />
        )}
        {card.brief.stillBookedWith.length > 0 && (
          <Alert color="orange" role="note" title="You may pay twice">
            These goods are still booked with {card.brief.stillBookedWith.join(" and ")}, to land
            too late. Approving this does not cancel that.
          </Alert>
        )}
        <Goods brief={card.brief} />
        <Figures card={card} />
        {chosen && <RestOfJourney caseId={action.caseId} option={chosen} mayChange={false} />}
        <Divider />
        <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl" verticalSpacing="lg">
          {action.kind === "book" && (
            <>
              <Part title="What else was offered">
                <OtherOffers card={card} />
              </Part>
              <Part title="Before you approve">
                <Stack gap="xs">
                  <Concerns challenges={card.challenges} />
                  <QuoteFacts card={card} action={action} />
                </Stack>
              </Part>
            </>
          )}
          <Part title="Who decides">
            <Signatures card={card} />
          </Part>
          {worked && (
            <Part title={`How the ${chosen?.split ? "split" : "price"} was worked out`}>
              <Working {...worked} />
            </Part>
          )}
          {action.message && (
            <Part title="The e-mail, word for word">
              <Letter {...action.message} />
            </Part>
          )}
          {action.kind === "book" && action.cargo && (
            <Part title="What goes to the carrier">
              <CargoFacts cargo={action.cargo} />
            </Part>
          )}
        </SimpleGrid>
        <CardDetails card={card} />
      </Stack>
      <DecisionBar card={card} sendDecision={sendDecision} />
    </Paper>
  );
}

function headlineOf(action: Card["action"]): string {
  if (action.kind === "cancel") {
    return `Cancel booking ${action.bookingReference} with ${action.provider}`;
  }
  return `Book ${counted(action.units, "unit")} by ${action.mode.toLowerCase()} with ${action.provider}`;
}

function QuoteFacts({ card, action }: { card: Card; action: Schemas["BookAction"] }) {
  const { plan, quoteExpiresAt } = action;
  const spend = card.grounds && formatMoney(card.grounds.shipmentSpend);
  const isFirstSpend = spend === formatMoney(card.brief.convertedCost ?? action.cost);
  return (
    <Facts>
      <Fact label="It needs" note="From this shipment or other stock. No cost of goods is counted.">
        {counted(action.units, "unit")} ready{action.origin && ` in ${action.origin}`}
      </Fact>
      <Fact
        label={card.status === "expired" ? "Quote expired" : "Quote expires"}
        note={<Timestamp at={quoteExpiresAt} />}
      >
        {!card.decided && <Timestamp at={quoteExpiresAt} relative />}
      </Fact>
      <Fact label="With earlier bookings">{!isFirstSpend && spend}</Fact>
      {plan && (
        <Fact label="Rescue plan" note={`${formatMoney(plan.total)} in all`}>
          <TextLink to="/plans/$id" params={{ id: plan.id }}>
            {plan.id}
          </TextLink>
        </Fact>
      )}
      <AttachedFact attachments={card.attachments} />
    </Facts>
  );
}
