import { Badge, Box, Button, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { useFocusReturn } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import type { Schemas } from "../api/client.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { counted, formatInstant, formatMoney, formatStated, words } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Section } from "../ui/section.tsx";
import { type ClaimForm, ClaimModal, claimForms, formsOfStep, formsOn } from "./claim-forms.tsx";
import { Payments } from "./payments.tsx";
import { type Claim, conventionNames } from "./wording.ts";

export function ClaimSection({ shown, claim }: { shown: Schemas["Case"]; claim: Claim }) {
  const [form, setForm] = useState<ClaimForm | null>(null);
  useFocusReturn({ opened: form !== null });
  const mayChange = shown.allowed.includes("triage");
  const inStep = shown.nextStep?.claimId === claim.id ? formsOfStep(shown.nextStep) : [];
  const offered = mayChange ? formsOn(claim).filter((each) => !inStep.includes(each)) : [];
  const { kind, bookingId, carrier, convention, units, details, ending } = claim;
  const about = [
    carrier && `Against ${carrier}`,
    convention && conventionNames[convention],
    units && counted(units, "unit"),
  ];

  return (
    <Section
      flush
      title={`Claim for ${kind}${bookingId ? " on the recovery leg" : ""}`}
      description={about.filter(Boolean).join(" · ")}
      actions={
        ending && <Badge color={outcomeColors[ending.outcome]}>{words(ending.outcome)}</Badge>
      }
    >
      <Stack gap="md" px="md" pb="md">
        {details.description && <Text size="sm">{details.description}</Text>}
        {ending && (
          <Text size="sm">
            Closed by {ending.by.name}, {formatInstant(ending.at)}. {ending.reason}
          </Text>
        )}
        <Figures claim={claim} />
        {!ending && <Guidance claim={claim} />}
        <Group gap="xs" className="not-printed unless-empty">
          {offered.map((each) => (
            <Button key={each} variant="default" size="xs" onClick={() => setForm(each)}>
              {each === "amount" && details.amount ? "Change the amount" : claimForms[each]}
            </Button>
          ))}
        </Group>
      </Stack>
      <Payments caseId={shown.id} claim={claim} mayChange={mayChange} />
      {form && <ClaimModal {...{ form, shown, claim }} onClose={() => setForm(null)} />}
    </Section>
  );
}

const outcomeColors = { settled: "teal", rejected: "orange", dropped: "gray" };

function Figures({ claim }: { claim: Claim }) {
  const { noticeDeadline, noticeSent, claimSent, timeBar, limit, details, recovered } = claim;
  const lastDay = noticeDeadline?.lastDay;
  const isUndated = noticeDeadline?.working && !lastDay;
  const isLate = noticeSent && lastDay && noticeSent.day > lastDay;
  const given = noticeSent && `Given on ${formatStated(noticeSent.day)}${isLate ? ", late" : ""}`;
  const inSdr = limit?.sdr && `${Number(limit.sdr).toLocaleString("en", twoPlaces)} SDR`;
  const inMoney = limit?.money && formatMoney(limit.money);
  const figure = inMoney ?? inSdr;
  const onAmount = [
    claimSent && `Sent on ${formatStated(claimSent.day)}`,
    isAboveLimit(claim) && "More than the carrier's limit",
  ];

  return (
    <Facts tiles>
      <Fact
        label="Notice by"
        note={given ?? `${isUndated ? "No delivery is recorded. " : ""}The notice is not sent yet`}
      >
        {dayOf(noticeDeadline)}
      </Fact>
      <Fact label="Time bar" note="The last day to sue">
        {dayOf(timeBar)}
      </Fact>
      <Fact label="Carrier's limit" note={inMoney && inSdr && `${inSdr}, the IMF's unit of money`}>
        {figure && limit?.isAtLeast && "At least "}
        {figure ?? (limit?.missing.length === 0 ? "None set" : "Not known")}
      </Fact>
      <Fact label="Claimed" note={onAmount.filter(Boolean).join(". ")}>
        {details.amount ? formatMoney(details.amount) : "No amount yet"}
      </Fact>
      <Fact label="Recovered">{formatMoney(recovered)}</Fact>
    </Facts>
  );
}

function isAboveLimit({ limit, details: { amount: claimed } }: Claim): boolean {
  if (!limit?.money || limit.isAtLeast || claimed?.currency !== limit.money.currency) return false;
  return Number(claimed.amount) > Number(limit.money.amount);
}

const twoPlaces = { minimumFractionDigits: 2 };

function dayOf(deadline: Claim["timeBar"]): string {
  if (!deadline) return "Not known";
  if (deadline.lastDay) return formatStated(deadline.lastDay);
  return deadline.working ? "Starts at delivery" : "None set";
}

function Guidance({ claim: { noticeDeadline, timeBar, limit } }: { claim: Claim }) {
  if (!noticeDeadline && !timeBar && !limit) return null;
  return (
    <Stack gap="xs">
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        {noticeDeadline && <Grounds title="Notice" {...noticeDeadline} />}
        {timeBar && <Grounds title="Time bar" {...timeBar} />}
        {limit && (
          <Grounds title="Limit" {...limit} working={limit.working.join("\n")}>
            {limit.missing.some((need) => need !== "sdr_rate") &&
              "\nEnter what is missing under “Say what happened”."}
            {limit.missing.includes("sdr_rate") && (
              <>
                <br />
                SDR (Special Drawing Rights) is the IMF's unit for carriers' limits. To see it in
                money, a manager enters its rate under{" "}
                <TextLink to="/policy" inherit underline="always">
                  Policy
                </TextLink>
                .
              </>
            )}
          </Grounds>
        )}
      </SimpleGrid>
      <Text size="xs" c="dimmed">
        This is guidance, not legal advice. Your contract, or the law of the countries involved, may
        differ.
      </Text>
    </Stack>
  );
}

interface GroundsProps {
  title: string;
  source: string;
  working: string | null;
  note: string | null;
  children?: ReactNode;
}

function Grounds({ title, source, working, note, children }: GroundsProps) {
  return (
    <Box>
      <Text size="xs" fw={600}>
        {title}: {source}
      </Text>
      <Text size="xs" style={{ whiteSpace: "pre-line" }}>
        {working}
        {children}
      </Text>
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </Box>
  );
}
