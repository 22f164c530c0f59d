import { Modal, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api } from "../api/client.ts";
import { live } from "../api/queries.ts";
import { counted, formatMoney, words } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";

/** Shows the sandbox carrier's own books, where "at most once" can be checked. */
export function LedgerModal({ onClose }: { onClose(): void }) {
  const ledger = useQuery({
    queryKey: ["demo", "ledger"],
    queryFn: () => answerOf(api.GET("/api/v1/demo/ledger")),
    ...live,
  });

  return (
    <Modal opened onClose={onClose} title="The sandbox carrier's ledger" size="lg">
      <Loaded query={ledger}>
        {({ bookings }) => (
          <>
            <Text size="sm" c="dimmed" mb="xs">
              These are the carrier's books, not ours. They hold{" "}
              {counted(bookings.length, "booking")}.
            </Text>
            {bookings.length > 0 && (
              <Table
                data={{
                  head: ["Reference", "Shipment", "Cost", "Status"],
                  body: bookings.map(({ bookingReference, shipment, cost, status }) => [
                    bookingReference,
                    shipment.reference,
                    formatMoney(cost),
                    words(status),
                  ]),
                }}
              />
            )}
          </>
        )}
      </Loaded>
    </Modal>
  );
}
