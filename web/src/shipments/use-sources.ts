import { useInfiniteQuery } from "@tanstack/react-query";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { byCursor } from "../ui/load-more.tsx";
import type { Shipment } from "./shipment-state.tsx";

export type Provenance = Schemas["Provenance"];
export type Saying = Provenance["others"][number];

/** A source can speak without changing the shipment, which nothing else would bring to light. */
const rereadMs = 30_000;

/** A search shows this many of the lines that it finds, which keeps the address short. */
const linesNamedMax = 100;
const valuesPerPage = 120;

/** Where a shipment's values came from: its own first, or only those of the lines that are named. */
export function useSources(shipment: Shipment, lineIds?: string[]) {
  // The digest stands for the lines, so the key changes whenever the shipment does.
  const { reference, lines: _, ...revision } = shipment;
  const lines = lineIds && (lineIds.slice(0, linesNamedMax).join() || "none");
  return useInfiniteQuery({
    queryKey: ["sources", reference, revision, lines],
    queryFn: ({ pageParam: cursor }) => {
      const params = { path: { reference }, query: { lines, cursor, limit: valuesPerPage } };
      return answerOf(api.GET("/api/v1/shipments/{reference}/sources", { params }));
    },
    ...byCursor,
    placeholderData: (last, query) => (query?.queryKey[1] === reference ? last : undefined),
    staleTime: rereadMs,
    refetchInterval: rereadMs,
    gcTime: 0,
  });
}

/** Where one value of a shipment, or of one of its lines, came from. */
export function useSourceOf(shipment: Shipment, field: string, lineId?: string) {
  const { data } = useSources(shipment, lineId ? [lineId] : undefined);
  return data?.pages[0]?.items.find((it) => it.field === field && it.lineId === (lineId ?? null));
}
