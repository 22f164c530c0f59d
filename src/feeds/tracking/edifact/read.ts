import type { TrackingFormat } from "../../../domain/tracking/event.ts";
import type { Collector } from "../collector.ts";
import { type Envelope, messagesOf, readMessages } from "../edi/envelope.ts";
import { firstTagged, type Segment, tagged, valueAt } from "../edi/segment.ts";
import { quoted } from "../warnings.ts";
import { readIftsta } from "./iftsta.ts";
import { tokeniseEdifact } from "./tokenise.ts";

const envelope: Envelope = {
  layers: [
    { header: "UNB", trailer: "UNZ", controlAt: 5 },
    { header: "UNG", trailer: "UNE", controlAt: 5 },
    { header: "UNH", trailer: "UNT", controlAt: 1 },
  ],
  loose: [],
};

export function readEdifact(text: string, collector: Collector): TrackingFormat {
  const messages = messagesOf(tokeniseEdifact(text, collector.warn), envelope, collector.warn);
  return readMessages(messages, collector, (message) => {
    const type = valueAt(message.header, 2);
    if (type !== "IFTSTA") return { unread: `EDIFACT ${quoted(type)}` };
    if (isOfEnergyMarket(message.body)) return { unread: "an IFTSTA of the German energy market" };
    readIftsta(message, collector);
    return { format: "iftsta" };
  });
}

/** The energy market uses IFTSTA for meters and contracts, with private document types. */
function isOfEnergyMarket(body: Segment[]): boolean {
  const parties = tagged(body, "NAD").map((nad) => valueAt(nad, 1));
  const isPrivateDocument = /^Z\d\d$/.test(valueAt(firstTagged(body, "BGM"), 1));
  return isPrivateDocument && parties.includes("MS") && parties.includes("MR");
}
