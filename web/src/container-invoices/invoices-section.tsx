import { Alert, Anchor, Badge, Box, Divider, Group, List, Stack, Text, Title } from "@mantine/core";
import {
  IconAlertTriangle,
  IconCheck,
  IconHandStop,
  IconHelp,
  IconInfoCircle,
} from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { ChooseFile } from "../case/attachments.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { ModalButton, ReasonModal } from "../ui/form-modal.tsx";
import { counted, formatMoney, formatStated } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Section } from "../ui/section.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { DisputeModal, OutcomeModal } from "./dispute-modals.tsx";
import { InvoiceModal, uploadFile } from "./invoice-modal.tsx";
import { chargeLabel, containerInvoicesQuery, type Entry, type Invoice } from "./queries.ts";

type Charge = Invoice["charges"][number];
type Money = Schemas["Money"];

interface Place {
  shipment: Schemas["Shipment"];
  containers: string[];
}

export function ContainerInvoices({ shipment }: { shipment: Schemas["Shipment"] }) {
  const mayEnter = useMe().may("contribute");
  const { data } = useQuery(containerInvoicesQuery(shipment.reference));
  if (!data) return null;
  const { containers, invoices, otherCredits, withdrawn } = data;
  const isEmpty = invoices.length + otherCredits.length + withdrawn.length === 0;
  const hasLanded =
    shipment.containers.length > 0 || (containers.length > 0 && shipment.state !== "under_way");
  if (isEmpty && !(hasLanded && mayEnter)) return null;

  const place = { shipment, containers };
  return (
    <Section
      title="Demurrage and detention invoices"
      actions={
        mayEnter && (
          <ModalButton label="Enter an invoice" size="xs">
            {(close) => <InvoiceModal {...place} onClose={close} />}
          </ModalButton>
        )
      }
    >
      <Stack>
        {invoices.length === 0 && (
          <Text size="sm" c="dimmed">
            When one comes, enter it here. It is checked against the dates and the tariff.
          </Text>
        )}
        {invoices.map((invoice, at) => (
          <Box key={invoice.id}>
            {at > 0 && <Divider mb="md" />}
            <CheckedInvoice invoice={invoice} place={place} />
          </Box>
        ))}
        {otherCredits.map((credit) => (
          <CreditNote key={credit.id} credit={credit} place={place} />
        ))}
        {withdrawn.map((entry) => (
          <Box key={entry.id}>
            <Text size="sm" c="dimmed">
              Withdrawn: {entry.number}, {chargeLabel(entry)}, {formatMoney(entry.amount)}
            </Text>
            <Trail entry={entry} />
          </Box>
        ))}
      </Stack>
    </Section>
  );
}

const disputeBadges: Record<Schemas["Dispute"]["status"], { label: string; color: string }> = {
  open: { label: "In dispute", color: "violet" },
  credit_promised: { label: "Credit promised", color: "violet" },
  part_credited: { label: "Partly credited", color: "violet" },
  refused: { label: "Dispute refused", color: "orange" },
  credited: { label: "Credited", color: "teal" },
  paid: { label: "Paid", color: "gray" },
  dropped: { label: "Dispute taken back", color: "gray" },
};
const ended = ["credited", "paid", "dropped"];

const sizeOf = (money: Money | null) => Number(money?.amount ?? 0);
const unsigned = (money: Money) => formatMoney({ ...money, amount: money.amount.replace("-", "") });

function badgeOf({ dispute, charges, difference, credited }: Invoice) {
  if (dispute) return disputeBadges[dispute.status];
  const verdicts = charges.flatMap(({ findings }) => findings.map(({ verdict }) => verdict));
  if (sizeOf(credited) > 0 && difference && sizeOf(credited) >= sizeOf(difference))
    return disputeBadges.credited;
  if (verdicts.includes("differs")) return { label: "Does not agree", color: "red" };
  if (verdicts.includes("hold")) return { label: "Bills days on hold", color: "orange" };
  if (!verdicts.includes("unchecked")) return { label: "Agrees", color: "teal" };
  return {
    label: verdicts.includes("agrees") ? "Partly checked" : "Cannot be checked",
    color: "yellow",
  };
}

function CheckedInvoice({ invoice, place }: { invoice: Invoice; place: Place }) {
  const {
    id,
    number,
    provider,
    issuedOn,
    fileName,
    billed,
    credited,
    workedOut,
    difference,
    dispute,
  } = invoice;
  const { may } = useMe();
  const upload = useAction((file: File) => uploadFile(id, file), { toastRefusal: true });
  const badge = badgeOf(invoice);
  const isOpen = dispute !== null && !ended.includes(dispute.status);
  const again = isOpen ? "Write with the new figures" : "Dispute again";
  const mayDispute = isOpen ? dispute.isOutdated : sizeOf(credited) < sizeOf(billed);
  const isAdvised =
    isOpen || (!dispute && sizeOf(invoice.disputable.withHoldDays) > sizeOf(credited));

  return (
    <Stack component="article" aria-label={`Invoice ${number}`} gap="sm">
      <Group justify="space-between" gap="xs">
        <Group gap="xs">
          <Title order={3}>Invoice {number}</Title>
          <Badge color={badge.color}>{badge.label}</Badge>
          <Text size="sm" c="dimmed">
            {[provider, issuedOn && formatStated(issuedOn)].filter(Boolean).join(", ")}
          </Text>
        </Group>
        <Group gap="xs" className="not-printed">
          {may("contribute") && (
            <ModalButton label="Enter a credit note" size="xs">
              {(close) => <InvoiceModal {...place} creditFor={invoice} onClose={close} />}
            </ModalButton>
          )}
          {may("decide") && dispute && dispute.status !== "credited" && (
            <ModalButton label={isOpen ? "Record the outcome" : "Change the outcome"} size="xs">
              {(close) => <OutcomeModal dispute={dispute} onClose={close} />}
            </ModalButton>
          )}
          {may("decide") && (
            // It stays mounted, since its letter is still open once the dispute is.
            <ModalButton
              label={dispute ? again : "Dispute"}
              size="xs"
              variant={isAdvised ? "filled" : "default"}
              display={mayDispute ? undefined : "none"}
            >
              {(close) => <DisputeModal invoice={invoice} onClose={close} />}
            </ModalButton>
          )}
        </Group>
      </Group>
      {isOpen && dispute.isOutdated && (
        <Alert color="yellow" py="xs" role="note">
          The invoice, a date or the tariff has changed since the dispute was drafted. Its letter
          and evidence still have the old figures.
        </Alert>
      )}
      <Facts tiles>
        <Fact label="Billed">{formatMoney(billed)}</Fact>
        <Fact label="We work out">{workedOut ? formatMoney(workedOut) : "Not known"}</Fact>
        <Fact
          label={sizeOf(difference) < 0 ? "Billed too little" : "Billed too much"}
          note={!workedOut && "On what can be checked"}
        >
          {difference && (sizeOf(difference) === 0 ? "Nothing" : unsigned(difference))}
        </Fact>
        <Fact label="Disputed" note={dispute && <DisputeNote {...dispute} />}>
          {dispute && formatMoney(dispute.amount)}
        </Fact>
        <Fact label="Credited">{sizeOf(credited) > 0 && formatMoney(credited)}</Fact>
      </Facts>
      {invoice.charges.map((charge) => (
        <CheckedCharge key={charge.id} charge={charge} place={place} />
      ))}
      {invoice.credits.map((credit) => (
        <CreditNote key={credit.id} credit={credit} invoice={invoice} place={place} />
      ))}
      <Group gap="xs">
        {fileName && (
          <Anchor href={`/api/v1/container-invoices/${id}/file`} download size="sm">
            {fileName}
          </Anchor>
        )}
        {may("contribute") && (
          <>
            <ChooseFile
              label={fileName ? "Replace the PDF" : "Add the invoice's PDF"}
              upload={upload}
            />
            <ModalButton label="Add another container or charge" variant="subtle" size="compact-xs">
              {(close) => <InvoiceModal {...place} partOf={invoice} onClose={close} />}
            </ModalButton>
          </>
        )}
      </Group>
    </Stack>
  );
}

function DisputeNote({ caseId, promised }: Schemas["Dispute"]) {
  return (
    <>
      {promised && `${formatMoney(promised)} promised. `}
      On{" "}
      <TextLink to="/cases/$id" params={{ id: caseId }} underline="always">
        {caseId}
      </TextLink>
    </>
  );
}

const marks = {
  differs: { Icon: IconAlertTriangle, color: "red", label: "Does not agree" },
  hold: { Icon: IconHandStop, color: "orange", label: "On hold" },
  unchecked: { Icon: IconHelp, color: "yellow", label: "Not checked" },
  note: { Icon: IconInfoCircle, color: "gray", label: "Note" },
  agrees: { Icon: IconCheck, color: "teal", label: "Agrees" },
};

function spanOf(from: string | undefined, to: string | undefined): string {
  const [first, last] = [from, to].map((day) => day && formatStated(day));
  if (first && last) return first === last ? first : `${first} to ${last}`;
  return (first && `from ${first}`) || (last && `to ${last}`) || "";
}

function CheckedCharge({ charge, place }: { charge: Charge; place: Place }) {
  const billed = charge.lines.map(({ from, to, days, amount }) => {
    const when = [days && counted(days, "day"), spanOf(from, to)].filter(Boolean).join(", ");
    return when ? `${formatMoney(amount)} for ${when}` : formatMoney(amount);
  });
  const working = charge.working.map(
    ({ from, to, days, rate, amount }) =>
      `${counted(days, "day")} at ${formatMoney(rate)} is ${formatMoney(amount)} (${spanOf(from, to)})`,
  );
  return (
    <Box>
      <Group gap="xs">
        <Text size="sm">
          <b>{chargeLabel(charge)}</b>: {billed.join("; ")}
        </Text>
        <Mend entry={charge} place={place} />
      </Group>
      <List size="sm" spacing={2} my={6} p={0} listStyleType="none">
        {charge.findings.map(({ verdict, text }) => {
          const { Icon, color, label } = marks[verdict];
          const icon = (
            <Icon
              size={16}
              role="img"
              aria-label={label}
              color={`var(--mantine-color-${color}-text)`}
              style={{ display: "block" }}
            />
          );
          return (
            <List.Item key={text} icon={icon}>
              {text}
            </List.Item>
          );
        })}
      </List>
      {working.length > 0 && <Text size="sm">Our working: {working.join("; ")}.</Text>}
      <Trail entry={charge} />
    </Box>
  );
}

function CreditNote({
  credit,
  invoice,
  place,
}: {
  credit: Entry;
  invoice?: Invoice;
  place: Place;
}) {
  return (
    <Box>
      <Group gap="xs">
        <Text size="sm">
          <b>Credit note {credit.number}</b>: {unsigned(credit.amount)}
          {!invoice && `. ${chargeLabel(credit)}, whose invoice is withdrawn or not on record`}
        </Text>
        <Mend entry={credit} creditFor={invoice} place={place} />
      </Group>
      <Trail entry={credit} />
    </Box>
  );
}

function Mend({ entry, creditFor, place }: { entry: Entry; creditFor?: Invoice; place: Place }) {
  if (!useMe().may("contribute")) return null;
  const quiet = { variant: "subtle", size: "compact-xs", className: "not-printed" } as const;
  const isLoneCredit = sizeOf(entry.amount) < 0 && !creditFor;
  return (
    <>
      {!isLoneCredit && (
        <ModalButton label="Correct" aria-label={`Correct ${entry.number}`} {...quiet}>
          {(close) => (
            <InvoiceModal {...place} entry={entry} creditFor={creditFor} onClose={close} />
          )}
        </ModalButton>
      )}
      <ModalButton label="Withdraw" aria-label={`Withdraw ${entry.number}`} {...quiet}>
        {(close) => <WithdrawModal entry={entry} onClose={close} />}
      </ModalButton>
    </>
  );
}

function WithdrawModal({ entry, onClose }: { entry: Entry; onClose(): void }) {
  const withdraw = useAction(
    (reason: string) =>
      answerOf(
        api.POST("/api/v1/container-invoices/{id}/withdrawal", {
          ...byId(entry.id),
          body: { reason },
        }),
      ),
    { onDone: onClose },
  );
  return (
    <ReasonModal
      required
      title={`Withdraw ${entry.number}`}
      intro={`${chargeLabel(entry)}, ${unsigned(entry.amount)}. It stays on record and counts for nothing. Entering it again brings it back, and importing it does not.`}
      submitLabel="Withdraw"
      action={withdraw}
      onClose={onClose}
    />
  );
}

function Trail({ entry: { fileName, trail } }: { entry: Entry }) {
  return (
    <Text component="div" size="xs" c="dimmed" mt={4}>
      {fileName && <div>Imported from {fileName}.</div>}
      {trail.map(({ at, by, what, reason }) => (
        <div key={at + what}>
          {by}, <Timestamp at={at} />: {what} {reason}
        </div>
      ))}
    </Text>
  );
}
