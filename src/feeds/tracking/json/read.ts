import type { TrackingFormat } from "../../../domain/tracking/event.ts";
import { aftership } from "../aftership/read.ts";
import type { Collector } from "../collector.ts";
import { dcsa } from "../dcsa/read.ts";
import { easypost } from "../easypost/read.ts";
import { unsupportedMessage } from "../limits.ts";
import { shippo } from "../shippo/read.ts";
import { terminal49 } from "../terminal49/read.ts";
import { isObject, objectsOf } from "./fields.ts";
import { parseJson } from "./parse.ts";

const readers = [easypost, shippo, terminal49, aftership, dcsa];

export function readJson(text: string, collector: Collector): TrackingFormat {
  const parsed = parseJson(text);
  if (isEmptyEventList(parsed)) {
    collector.warn("The list of events is empty.");
    return "dcsa";
  }

  // A reader that only looks must leave no warning about a message that is not its own.
  const probes = objectsOf(parsed, "", () => {});
  const reader = readers.find(({ recognises }) => probes.some(recognises));
  if (!reader) throw unsupportedMessage("JSON of an unknown kind");
  reader.read(objectsOf(parsed, "", collector.warn), collector);
  return reader.format;
}

/** How DCSA says that there is no news. */
function isEmptyEventList(parsed: unknown): boolean {
  const list = isObject(parsed) ? parsed.events : parsed;
  return Array.isArray(list) && list.length === 0;
}
