import type { TrackingFormat } from "../../../domain/tracking/event.ts";
import type { Collector } from "../collector.ts";
import { type Envelope, type Message, messagesOf, readMessages } from "../edi/envelope.ts";
import { valueAt } from "../edi/segment.ts";
import { quoted } from "../warnings.ts";
import { readOceanStatus } from "./ocean.ts";
import { readRoadStatus } from "./road.ts";
import { x12Time } from "./time.ts";
import { tokeniseX12 } from "./tokenise.ts";

const envelope: Envelope = {
  layers: [
    { header: "ISA", trailer: "IEA", controlAt: 13 },
    { header: "GS", trailer: "GE", controlAt: 6 },
    { header: "ST", trailer: "SE", controlAt: 2 },
  ],
  loose: ["TA1"],
};

export function readX12(text: string, collector: Collector): TrackingFormat {
  const sets = messagesOf(tokeniseX12(text, collector.warn), envelope, collector.warn);
  return readMessages(sets, collector, (message) => {
    const type = valueAt(message.header, 1);
    if (type !== "214" && type !== "315") return { unread: `X12 ${quoted(type)}` };
    const format = `x12-${type}` as const;
    const read = type === "214" ? readRoadStatus : readOceanStatus;
    read({ collector, common: { format, ...envelopeFacts(message) }, ...message });
    return { format };
  });
}

function envelopeFacts({ interchange, group, warn }: Message) {
  return {
    sender: valueAt(interchange, 6) || valueAt(group, 2) || "x12",
    isTest: valueAt(interchange, 15) === "T",
    assertedAt: x12Time(group, [4, 5], warn) ?? x12Time(interchange, [9, 10], warn),
  };
}
