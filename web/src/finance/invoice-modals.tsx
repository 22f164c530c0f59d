import { Radio, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue, useInputState } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ApiProblem, answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal, ReasonModal } from "../ui/form-modal.tsx";
import { counted, formatMoney } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { MoneyInput, typedMoney } from "../ui/money-input.tsx";
import type { Invoice } from "./invoice-columns.tsx";

export function AssignModal({ invoice, onClose }: { invoice: Invoice; onClose(): void }) {
  const [sole = ""] = invoice.candidates.length === 1 ? invoice.candidates : [];
  const [bookingId, setBookingId] = useState(sole);
  const [worth, setWorth] = useState<Schemas["Money"]>();
  const [lacksRate, setLacksRate] = useState(
    invoice.unmatchedBecause?.code === "no_rate" ? sole : null,
  );
  const needsWorth = lacksRate === bookingId;

  const body = { bookingId, worth: needsWorth && worth ? typedMoney(worth) : undefined };
  const assign = useAction(
    () => answerOf(api.POST("/api/v1/invoices/{id}/assignment", { ...byId(invoice.id), body })),
    {
      onDone() {
        notifications.show({ message: `${invoice.number} is assigned to ${bookingId}.` });
        onClose();
      },
    },
  );
  const onError = (error: Error) => {
    if (error instanceof ApiProblem && error.code === "no_exchange_rate") setLacksRate(bookingId);
  };

  return (
    <FormModal
      title={`Assign ${invoice.number}`}
      intro={`${formatMoney(invoice.amount)}${invoice.provider ? `, from ${invoice.provider}` : ""}. What a booking is invoiced beyond our records counts against the budget.`}
      submitLabel="Assign"
      size="lg"
      action={assign}
      onSubmit={() => assign.mutate(undefined, { onError })}
      onClose={onClose}
    >
      <BookingChoice start={sole} value={bookingId} onChange={setBookingId} />
      {needsWorth && (
        <MoneyInput
          required
          label="Its worth"
          description={`This booking has no rate for ${invoice.amount.currency}.`}
          value={worth}
          onChange={setWorth}
        />
      )}
    </FormModal>
  );
}

interface BookingChoiceProps {
  /** What is searched for at first. */
  start: string;
  value: string;
  onChange(bookingId: string): void;
}

function BookingChoice({ start, value, onChange }: BookingChoiceProps) {
  const [typed, setTyped] = useInputState(start);
  const [search] = useDebouncedValue(typed.trim(), 200);
  const query = { search: search || undefined, limit: 6 };
  const found = useQuery({
    queryKey: ["reports", "recoveries", "choices", query],
    queryFn: () => answerOf(api.GET("/api/v1/reports/recoveries", { params: { query } })),
    placeholderData: keepPreviousData,
  });

  return (
    <>
      <TextInput
        type="search"
        label="Find its booking"
        placeholder="Booking, shipment, carrier or customer"
        maxLength={200}
        value={typed}
        onChange={(event) => {
          setTyped(event);
          onChange("");
        }}
        data-autofocus
      />
      <Loaded query={found}>
        {({ items, total }) => (
          <Radio.Group aria-label="Booking" value={value} onChange={onChange}>
            <Stack gap="xs">
              {items.map((row) => (
                <Radio
                  required
                  key={row.bookingId}
                  value={row.bookingId}
                  label={`${row.bookingId} · ${row.provider} · ${formatMoney(row.quoted)}`}
                  description={[row.label, row.shipmentReference, row.bookingReference]
                    .filter(Boolean)
                    .join(" · ")}
                />
              ))}
              {(total === 0 || total > items.length) && (
                <Text size="sm" c="dimmed">
                  {total === 0 ? "No booking matches." : "There are more. Search to narrow them."}
                </Text>
              )}
            </Stack>
          </Radio.Group>
        )}
      </Loaded>
    </>
  );
}

interface DismissModalProps {
  ids: string[];
  onClose(): void;
  onDone?(): void;
}

export function DismissModal({ ids, onClose, onDone }: DismissModalProps) {
  const dismiss = useAction(
    (reason: string) =>
      answerOf(api.POST("/api/v1/invoices/dismissals", { body: { ids, reason } })),
    {
      onDone({ dismissed }) {
        notifications.show({ message: `${counted(dismissed, "invoice")} dismissed.` });
        onDone?.();
        onClose();
      },
    },
  );
  return (
    <ReasonModal
      required
      title={`Dismiss ${counted(ids.length, "invoice")}`}
      intro="A dismissed invoice comes off its booking and counts for nothing. Importing it again does not bring it back, but assigning it does."
      submitLabel="Dismiss"
      action={dismiss}
      onClose={onClose}
    />
  );
}
