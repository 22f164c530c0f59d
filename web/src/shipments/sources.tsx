import { Box, Text } from "@mantine/core";
import { DataTable } from "../ui/data-table.tsx";
import { dayAt, formatStated } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { LoadMore } from "../ui/load-more.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { formatField, labelOfField } from "./field-labels.ts";
import { useLineSearch } from "./line-search.tsx";
import type { Shipment } from "./shipment-state.tsx";
import { type Provenance, type Saying, useSources } from "./use-sources.ts";

export function sourceInWords(name: string): string {
  if (/^(dcsa|x12-\d+|edifact-\w+)$/.test(name)) return "the carrier's tracking";
  return name === "api" ? "a connected system" : name;
}

/** Who said so, when and why. The name of a file's source leads to its import. */
export function SaidBy({ source, at, importId, reason }: Saying) {
  if (source.kind === "system") return source.name;
  const name = sourceInWords(source.name);
  return (
    <>
      {importId ? (
        <TextLink to="/imports/$id" params={{ id: importId }} underline="always">
          “{source.name}”
        </TextLink>
      ) : (
        name
      )}
      , <Timestamp at={at} relative />
      {reason && (
        <>
          : <q dir="auto">{reason}</q>
        </>
      )}
    </>
  );
}

/** Other sources' values are shown only for the fields that bear on being late, or on being charged. */
const latenessFields = [
  "eta",
  "promisedBy",
  "units",
  "unitsDelivered",
  "deliveredAt",
  "lastFreeDay",
];

export function OtherWords({ field, others }: Provenance) {
  if (!latenessFields.includes(field)) return null;
  return others.map((other) => (
    <Box component="span" display="block" key={`${other.source.name} ${other.at}`}>
      {other.value === null ? "Withdrawn by" : `${formatField(field, other.value)} according to`}{" "}
      <SaidBy {...other} />
    </Box>
  ));
}

/** Every value of a shipment and of its lines, with its source. */
export function SourcesTable({ shipment }: { shipment: Shipment }) {
  const { found, box, isSearching } = useLineSearch(shipment, "Find a line's sources");
  const names = new Map(found.map(({ id, name }) => [id, name]));
  const sources = useSources(shipment, isSearching ? [...names.keys()] : undefined);

  function shownValue({ field, value }: Provenance): string {
    if (value === null) return field === "eta" ? "Withdrawn" : "Cleared";
    if (field === "acceptedUntil") return formatStated(dayAt(shipment.timeZone, value));
    return formatField(field, value);
  }

  return (
    <>
      {box && (
        <Box px="md" pb="xs" maw={300}>
          {box}
        </Box>
      )}
      <Loaded query={sources}>
        {({ pages }) => (
          <DataTable
            label="Where each value came from"
            rows={pages.flatMap(({ items }) => items)}
            keyOf={(_, index) => index}
            pageSize={12}
            minWidth={300}
            columns={[
              {
                title: "Value",
                cell: (row) => (
                  <>
                    <Text span inherit c="dimmed">
                      {labelOfField(row.field)}
                    </Text>{" "}
                    {shownValue(row)}
                  </>
                ),
                note: ({ lineId, container }) =>
                  container
                    ? container !== "*" && container
                    : shipment.lines.length > 1 && lineId && names.get(lineId),
              },
              {
                title: "From",
                cell: (row) => <SaidBy {...row} />,
                note: (row) => <OtherWords {...row} />,
              },
            ]}
          />
        )}
      </Loaded>
      <LoadMore list={sources} />
    </>
  );
}
