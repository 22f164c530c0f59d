import { setImmediate } from "node:timers/promises";
import type { ShipmentUpdate } from "../../domain/case/shipment.ts";

/** A chunk is small so that requests do not wait long behind its transaction. */
const chunkLimits = { shipmentsMax: 500, linesMax: 5000 };

/** Lets waiting requests in before each chunk, as the embedded store holds the event loop. */
export async function* inChunks(updates: ShipmentUpdate[]): AsyncGenerator<ShipmentUpdate[]> {
  let chunk: ShipmentUpdate[] = [];
  let lines = 0;
  for (const [index, update] of updates.entries()) {
    chunk.push(update);
    lines += update.lines.length;
    const isFull = chunk.length >= chunkLimits.shipmentsMax || lines >= chunkLimits.linesMax;
    if (!isFull && index < updates.length - 1) continue;

    await setImmediate();
    yield chunk;
    chunk = [];
    lines = 0;
  }
}
