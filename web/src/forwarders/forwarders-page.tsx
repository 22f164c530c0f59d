import { Badge, Button, Group, Paper, Text, VisuallyHidden } from "@mantine/core";
import { IconTruckDelivery } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { counted, formatDuration, formatMoney, words } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { ForwarderModal } from "./forwarder-modal.tsx";
import { MailCheck } from "./mail-check.tsx";

type Forwarder = Schemas["ForwarderWithRecord"];

const nothingYet = (
  <Text span inherit c="dimmed">
    None yet
  </Text>
);

const columns: Column<Forwarder>[] = [
  {
    title: "Forwarder",
    cell: ({ name, isRetired }) => (
      <>
        {name} {isRetired && <Badge color="gray">No longer asked</Badge>}
      </>
    ),
    note: ({ email }) => email,
  },
  {
    title: "Modes and lanes",
    cell: ({ modes }) => modes.map(words).join(", ") || "Any mode",
    note: describeLanes,
  },
  { title: "Last request", cell: (forwarder) => <MailCheck forwarder={forwarder} /> },
  {
    title: "Answers",
    cell: ({ record: { answers } }) =>
      answers.requests > 0
        ? `${answers.answered} of ${counted(answers.requests, "request")}`
        : nothingYet,
    note: ({ record: { answers } }) =>
      answers.medianMinutes !== null &&
      `Usually in ${answers.medianMinutes ? formatDuration(answers.medianMinutes) : "under a minute"}`,
  },
  {
    title: "Orders",
    cell: ({ record }) => (record.orders + record.ordersNotBooked > 0 ? record.orders : nothingYet),
    note: ({ record }) =>
      record.ordersNotBooked > 0 && `And ${record.ordersNotBooked} refused or cancelled`,
  },
  {
    title: "Invoiced",
    cell: ({ record: { invoices } }) =>
      invoices.orders > 0
        ? `${invoices.aboveQuote} of ${invoices.orders} above the quote`
        : nothingYet,
    note: ({ record: { invoices } }) =>
      invoices.orders > 0 &&
      `${formatMoney(invoices.invoiced)} for ${formatMoney(invoices.quoted)} quoted`,
  },
  {
    title: "Delivered",
    cell: ({ record: { deliveries } }) =>
      deliveries.orders > 0
        ? `${deliveries.onTime} of ${deliveries.orders} by their date`
        : nothingYet,
    note: ({ record: { deliveries } }) =>
      deliveries.worstDaysLate > 0 && `At worst ${counted(deliveries.worstDaysLate, "day")} late`,
  },
];

const actions: Column<Forwarder> = {
  title: "Actions",
  head: <VisuallyHidden>Actions</VisuallyHidden>,
  align: "right",
  cell: (forwarder) => <Actions forwarder={forwarder} />,
};

export function ForwardersPage() {
  const mayEdit = useMe().may("contribute");
  const directory = useQuery({
    queryKey: ["forwarders"],
    queryFn: () => answerOf(api.GET("/api/v1/forwarders")),
  });

  return (
    <Page
      title="Forwarders"
      description="Whom you ask for quotes by e-mail, and how they have done."
      actions={
        mayEdit && (
          <ModalButton label="Add a forwarder" variant="filled">
            {(close) => <ForwarderModal onClose={close} />}
          </ModalButton>
        )
      }
    >
      <Loaded query={directory}>
        {({ items, requestsOnRecordMax }) =>
          items.length === 0 ? (
            <Paper>
              <EmptyState icon={IconTruckDelivery} title="No forwarders yet">
                Add the ones that you write to today. They need no account, only an e-mail address.
              </EmptyState>
            </Paper>
          ) : (
            <>
              <Paper>
                <DataTable
                  label="Forwarders"
                  rows={items.toSorted((a, b) => Number(a.isRetired) - Number(b.isRetired))}
                  columns={mayEdit ? [...columns, actions] : columns}
                  keyOf={({ id }) => id}
                  minWidth={900}
                />
              </Paper>
              <Text size="xs" c="dimmed">
                Each record rests on the latest {requestsOnRecordMax} requests to that forwarder. An
                out-of-office reply is no answer. A request that never arrived, or is still open,
                does not count against them.
              </Text>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Actions({ forwarder }: { forwarder: Forwarder }) {
  const { id, name, isRetired } = forwarder;
  const body = { isRetired: !isRetired };
  const toggle = useAction(
    () => answerOf(api.PUT("/api/v1/forwarders/{id}", { ...byId(id), body })),
    { toastRefusal: true },
  );
  return (
    <Group role="group" aria-label={name} gap={6} justify="flex-end" wrap="nowrap">
      <ModalButton label="Edit" size="compact-sm">
        {(close) => <ForwarderModal forwarder={forwarder} onClose={close} />}
      </ModalButton>
      <Button
        size="compact-sm"
        variant="default"
        loading={toggle.isPending}
        onClick={() => toggle.mutate()}
      >
        {isRetired ? "Resume asking" : "Stop asking"}
      </Button>
    </Group>
  );
}

const lanesShownMax = 3;

function describeLanes({ lanes }: Forwarder): string {
  const shown = lanes
    .slice(0, lanesShownMax)
    .map(({ from = "Anywhere", to = "anywhere" }) => `${from} to ${to}`);
  const rest = lanes.length > lanesShownMax ? [`${lanes.length - lanesShownMax} more`] : [];
  return [...shown, ...rest].join("; ") || "Any lane";
}
