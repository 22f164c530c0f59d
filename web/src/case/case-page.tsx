import { Grid, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { AgentPanel } from "../agent/agent-panel.tsx";
import type { Schemas } from "../api/client.ts";
import { caseQuery } from "../api/queries.ts";
import { BookingPanel } from "../booking/booking-panel.tsx";
import { AuditRecord } from "../evidence/audit-record.tsx";
import { QueueLink } from "../queue/queue-link.tsx";
import { SnoozeBadge, StageBadge, StatusBadge } from "../queue/stage.tsx";
import { GetQuotes } from "../quotes/get-quotes.tsx";
import { TrackingEvents } from "../tracking/tracking-events.tsx";
import { formatRoute } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { CardList, OpenCards } from "./card-list.tsx";
import { CaseActions } from "./case-actions.tsx";
import { EvidenceList } from "./evidence-list.tsx";
import { Options } from "./options.tsx";
import { ShipmentFacts } from "./shipment-facts.tsx";
import { Situation } from "./situation.tsx";
import { TradeOff } from "./trade-off.tsx";

export function CasePage() {
  const { id } = useParams({ from: "/desk/cases/$id" });
  return <Loaded query={useQuery(caseQuery(id))}>{(shown) => <CaseFile shown={shown} />}</Loaded>;
}

function CaseFile({ shown }: { shown: Schemas["Case"] }) {
  const about = [
    shown.shipmentReference,
    formatRoute(shown),
    `Version ${shown.version}`,
    shown.owner && `Owner: ${shown.owner.name}`,
  ];
  const bookings = [...shown.earlierBookings, ...shown.bookings].toReversed();

  return (
    <Page
      title={shown.id}
      back={<QueueLink />}
      badges={
        <>
          <StatusBadge {...shown} />
          {shown.stage !== "done" && <StageBadge {...shown} />}
          <SnoozeBadge {...shown} />
        </>
      }
      description={about.filter(Boolean).join(" · ")}
      actions={<CaseActions shown={shown} />}
    >
      <OpenCards shown={shown} />
      {bookings.map((booking) => (
        <BookingPanel key={booking.id} booking={booking} />
      ))}
      <Situation shown={shown} />
      <AgentPanel caseId={shown.id} />
      <Options shown={shown} />
      <GetQuotes key={shown.id} shown={shown} />
      <TradeOff shown={shown} />
      <Grid>
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Stack>
            <EvidenceList shown={shown} />
            <TrackingEvents reference={shown.shipment.reference} />
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Stack>
            <ShipmentFacts shown={shown} />
            <CardList shown={shown} />
            <AuditRecord caseId={shown.id} />
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}
