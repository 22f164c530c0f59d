import type { ExceptionKind } from "../../../domain/case/shipment.ts";
import type { Codebook } from "../codebook.ts";
import type { Draft } from "../collector.ts";
import type { Fields } from "../json/fields.ts";
import { gravest } from "../meaning.ts";

export interface Hold {
  kind: ExceptionKind;
  name: string | null;
  description: string | null;
}

/** One of each kind, the gravest first. A hold that is only pending stops nothing yet. */
export function holdsInForce(holds: Fields[], codes: Codebook): Hold[] {
  const byKind = new Map<ExceptionKind, Hold>();
  for (const hold of holds.filter((each) => each.text("status")?.toLowerCase() !== "pending")) {
    const name = hold.text("name");
    const [meaning] = codes.reasons([name]);
    const kind = meaning ? meaning.exception : "hold";
    if (kind) byKind.set(kind, { kind, name, description: hold.text("description") });
  }
  const first = gravest([...byKind.keys()]);
  return [...byKind.values()].sort((a, b) => Number(b.kind === first) - Number(a.kind === first));
}

/** An event has one exception, so each further kind of hold gets a summary of its own. */
export function withHolds(draft: Draft, holds: Hold[]): Draft[] {
  if (holds.length === 0) return [draft];
  return holds.map(({ kind, name, description }, index) => ({
    ...draft,
    ...(index > 0 && { role: "summary", senderEventId: null, eta: null, releases: [] }),
    exception: kind,
    reasonCode: name,
    text: description,
  }));
}
