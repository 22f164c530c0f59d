import { useQuery } from "@tanstack/react-query";
import { answerOf, api, type Schemas } from "../api/client.ts";
import type { Shipment } from "./shipment-state.tsx";

export type Provenance = Schemas["Provenance"];
export type Saying = Provenance["others"][number];

/** A source can speak without changing the shipment, which nothing else would bring to light. */
const rereadMs = 30_000;

/** Where a shipment's values came from. The answer can be long, so it is not a `live` query. */
export function useSources(shipment: Shipment) {
  // The digest stands for the lines, so the key changes whenever the shipment does.
  const { reference, lines: _, ...revision } = shipment;
  const params = { path: { reference } };
  return useQuery({
    queryKey: ["sources", reference, revision],
    queryFn: () => answerOf(api.GET("/api/v1/shipments/{reference}/sources", { params })),
    select: indexed,
    placeholderData: (last, query) => (query?.queryKey[1] === reference ? last : undefined),
    staleTime: rereadMs,
    refetchInterval: rereadMs,
    gcTime: 0,
  });
}

function indexed({ values }: { values: Provenance[] }) {
  const byKey = new Map(values.map((value) => [`${value.field} ${value.lineId}`, value]));
  const of = (field: string, lineId: string | null = null) => byKey.get(`${field} ${lineId}`);
  return { values, of };
}
