import type { Probe } from "../domain/booking/connector.ts";
import { instantAt } from "../domain/time.ts";
import type { Exchange } from "./exchange.ts";
import { answerToSilence, type Response } from "./wire.ts";

/** No booking has this reference, so asking for it shows nobody's data. */
export const probeReference = "scx-doctor";

export function probeOf(exchange: Exchange, isExpected: (response: Response) => boolean): Probe {
  if (exchange.kind !== "response") return answerToSilence(exchange);
  const datedMs = Date.parse(exchange.headers.date ?? "");
  return {
    kind: "answered",
    status: exchange.status,
    isExpected: isExpected(exchange),
    datedAt: Number.isNaN(datedMs) ? null : instantAt(datedMs),
  };
}
