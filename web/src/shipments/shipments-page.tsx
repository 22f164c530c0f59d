import { Group, Paper, SegmentedControl, TextInput } from "@mantine/core";
import { useDebouncedValue, useInputState } from "@mantine/hooks";
import { IconPackage, IconSearch } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answerOf, api } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { counted, formatCount, formatRoute, formatStated } from "../ui/format.ts";
import { ButtonLink } from "../ui/links.tsx";
import { byCursor, LoadMore } from "../ui/load-more.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { AddShipment } from "./add-shipment.tsx";
import { isEtaWithdrawn } from "./eta-account.tsx";
import {
  CaseLink,
  nextPromise,
  type Shipment,
  ShipmentLink,
  StateBadges,
} from "./shipment-state.tsx";

const columns: Column<Shipment>[] = [
  { title: "Shipment", cell: ({ reference }) => <ShipmentLink reference={reference} /> },
  {
    title: "State",
    cell: (shipment) => (
      <Group gap={4}>
        <StateBadges {...shipment} />
      </Group>
    ),
  },
  {
    title: "Route",
    cell: formatRoute,
    note: ({ mode, carrier }) => [mode, carrier].filter(Boolean).join(", "),
  },
  {
    title: "Units",
    align: "right",
    cell: ({ units }) => formatCount(units),
    note: ({ lines }) => lines.length > 1 && counted(lines.length, "line"),
  },
  {
    title: "Promise",
    cell: (shipment) => formatStated(nextPromise(shipment)),
    note: (shipment) => shipment.state === "under_way" && etaOf(shipment),
  },
  { title: "Open case", cell: ({ openCaseId }) => openCaseId && <CaseLink id={openCaseId} /> },
];

function etaOf(shipment: Shipment): string {
  if (shipment.eta) return `ETA ${formatStated(shipment.eta)}`;
  return isEtaWithdrawn(shipment) ? "ETA withdrawn" : "No ETA";
}

const views = { All: undefined, "Missed promise": "true" } as const;
type View = keyof typeof views;

export function ShipmentsPage() {
  const [view, setView] = useState<View>("All");
  const [typed, setTyped] = useInputState("");
  const [start] = useDebouncedValue(typed.trim(), 250);
  const filter = { missedPromise: views[view], reference: start || undefined };
  const shipments = useInfiniteQuery({
    queryKey: ["shipments", "list", filter],
    queryFn: ({ pageParam: cursor }) =>
      answerOf(api.GET("/api/v1/shipments", { params: { query: { ...filter, cursor } } })),
    placeholderData: keepPreviousData,
    ...byCursor,
  });

  return (
    <Page
      title="Shipments"
      description="Everything that the desk knows of, late or not."
      actions={
        <>
          <TextInput
            type="search"
            aria-label="Reference starts with"
            placeholder="Reference starts with"
            leftSection={<IconSearch size={16} />}
            maxLength={200}
            value={typed}
            onChange={setTyped}
          />
          <SegmentedControl
            aria-label="View"
            data={Object.keys(views)}
            value={view}
            onChange={(chosen) => setView(chosen as View)}
          />
          <AddShipment variant="filled" />
        </>
      }
    >
      <Paper>
        <Loaded query={shipments}>
          {({ pages }) =>
            pages[0]?.total === 0 ? (
              <NoShipments isFiltered={view !== "All" || start !== ""} />
            ) : (
              <DataTable
                label="Shipments"
                rows={pages.flatMap(({ items }) => items)}
                columns={columns}
                keyOf={({ reference }) => reference}
                minWidth={860}
              />
            )
          }
        </Loaded>
        <LoadMore list={shipments} />
      </Paper>
    </Page>
  );
}

function NoShipments({ isFiltered }: { isFiltered: boolean }) {
  const mayImport = useMe().may("contribute");
  if (isFiltered) {
    return (
      <EmptyState icon={IconSearch} title="No shipment matches">
        A search goes by the start of the reference, and tells capitals from small letters.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={IconPackage}
      title="No shipments yet"
      action={
        mayImport && (
          <Group gap="xs" justify="center">
            <ButtonLink to="/imports">Import a spreadsheet</ButtonLink>
            <AddShipment />
          </Group>
        )
      }
    >
      They come from the spreadsheet that you already keep, or through the API. You can also add one
      by hand.
    </EmptyState>
  );
}
