import { Grid, Group, Paper, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { answerOf, api } from "../api/client.ts";
import { live, useMe } from "../api/queries.ts";
import { ReportModal } from "../case/report-modal.tsx";
import { TrackingEvents } from "../tracking/tracking-events.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatCount, formatRoute, formatStated, words } from "../ui/format.ts";
import { ButtonLink, TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { ModalButton } from "../ui/modal-button.tsx";
import { Page } from "../ui/page.tsx";
import { Section } from "../ui/section.tsx";
import { EndingModal, labelOf, type Outcome } from "./ending-modal.tsx";
import { CaseLink, nextPromise, type Shipment, StateBadges } from "./shipment-state.tsx";
import { EtaHistory, Exceptions, Lines } from "./shipment-tables.tsx";

export function ShipmentPage() {
  const { reference } = useParams({ from: "/desk/shipments/$reference" });
  const params = { path: { reference } };
  const shipment = useQuery({
    queryKey: ["shipments", "one", reference],
    queryFn: () => answerOf(api.GET("/api/v1/shipments/{reference}", { params })),
    ...live,
  });
  const { data } = shipment;

  return (
    <Page
      title={reference}
      back={<TextLink to="/shipments">Shipments</TextLink>}
      badges={data && <StateBadges {...data} />}
      description={data && formatRoute(data)}
      actions={data && <Actions shipment={data} />}
    >
      <Loaded query={shipment}>{(shown) => <Details shipment={shown} />}</Loaded>
    </Page>
  );
}

function Details({ shipment }: { shipment: Shipment }) {
  const { eta, deliveredAt, identifiers, caseIds } = shipment;
  return (
    <>
      <Paper p="md">
        <Facts tiles>
          <Fact label="Units">{formatCount(shipment.units)}</Fact>
          <Fact label="Promised by">{formatStated(nextPromise(shipment))}</Fact>
          <Fact label="ETA">{eta ? formatStated(eta) : "None"}</Fact>
          <Fact label="Delivered">{deliveredAt && formatStated(deliveredAt)}</Fact>
        </Facts>
      </Paper>
      <Lines {...shipment} />
      <Grid>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Section title="Details">
            <Facts>
              <Fact label="Carrier">{shipment.carrier}</Fact>
              <Fact label="Mode">{shipment.mode}</Fact>
              {identifiers.map(({ type, value }) => (
                <Fact key={`${type} ${value}`} label={words(type)}>
                  {value}
                </Fact>
              ))}
              <Fact label="Dates are in">{shipment.timeZone}</Fact>
              <Fact label="Cases">
                {caseIds.length > 0 && (
                  <Group gap="xs">
                    {caseIds.map((id) => (
                      <CaseLink key={id} id={id} />
                    ))}
                  </Group>
                )}
              </Fact>
            </Facts>
          </Section>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 7 }} miw={0}>
          <Stack>
            <Exceptions {...shipment} />
            <EtaHistory {...shipment} />
            <TrackingEvents reference={shipment.reference} />
          </Stack>
        </Grid.Col>
      </Grid>
    </>
  );
}

/** Deliveries that a sheet gave line by line are the sheet's to take back. */
function endingsOf({ state, deliveredAt }: Shipment): Outcome[] {
  if (state === "under_way") return ["delivered", "cancelled"];
  return state === "cancelled" || deliveredAt ? ["reinstated"] : [];
}

function Actions({ shipment }: { shipment: Shipment }) {
  const { reference, openCaseId, state } = shipment;
  const mayChange = useMe().may("contribute");
  const params = { path: { reference } };

  return (
    <>
      {mayChange && state === "under_way" && (
        <ModalButton label="Report news">
          {(close) => <ReportModal shipment={shipment} onClose={close} />}
        </ModalButton>
      )}
      {mayChange &&
        endingsOf(shipment).map((outcome) => (
          <ModalButton key={outcome} label={labelOf(outcome)}>
            {(close) => (
              <EndingModal
                subject={reference}
                outcome={outcome}
                save={(body) =>
                  answerOf(api.POST("/api/v1/shipments/{reference}/ending", { params, body }))
                }
                onClose={close}
              />
            )}
          </ModalButton>
        ))}
      {openCaseId && (
        <ButtonLink to="/cases/$id" params={{ id: openCaseId }}>
          Open the case
        </ButtonLink>
      )}
    </>
  );
}
