import type { ExceptionKind, Identifier } from "../../../domain/case/shipment.ts";
import { type StatedTime, statedTime } from "../../../domain/time.ts";
import type { Place } from "../../../domain/tracking/event.ts";
import { type Codebook, identifiers } from "../codebook.ts";
import type { Draft } from "../collector.ts";
import type { Fields } from "../json/fields.ts";
import { mostSerious } from "../meaning.ts";
import { placeOf } from "../places.ts";

/** One object of a JSON:API document. */
export interface Resource {
  id: string | null;
  type: string | null;
  attributes: Fields;
  /** The result is undefined where there is no such link, or the document lacks its target. */
  related(name: string): Resource | undefined;
}

export function resourcesOf(document: Fields): Resource[] {
  const byKey = new Map<string, Resource>();
  const keyOf = (object: Fields) => `${object.text("type")} ${object.text("id")}`;
  const resources: Resource[] = [];

  for (const object of [...document.objects("data"), ...document.objects("included")]) {
    if (object.has("id") && byKey.has(keyOf(object))) continue;
    const links = object.object("relationships");
    const resource = {
      id: object.text("id"),
      type: object.text("type"),
      attributes: object.object("attributes"),
      related: (name: string) => byKey.get(keyOf(links.object(name).object("data"))),
    };
    if (resource.id) byKey.set(keyOf(object), resource);
    resources.push(resource);
  }
  return resources;
}

export function referencesOf(shipment?: Resource, container?: Resource): Identifier[] {
  const ownNumbers = [shipment, container].flatMap(
    (each) => each?.attributes.texts("ref_numbers") ?? [],
  );
  return [
    ...identifiers("bill_of_lading", shipment?.attributes.text("bill_of_lading_number")),
    ...identifiers("container", container?.attributes.text("number")),
    ...ownNumbers.flatMap((number) => identifiers("other", number)),
  ];
}

/** With no zone beside it, a time is the source's clock time, and only labelled UTC. */
export function zonedTime(attributes: Fields, key: string, zoneKey: string): StatedTime | null {
  const time = attributes.time(key);
  if (time?.zone !== "Z" || attributes.text(zoneKey)) return time;
  return statedTime(time.iso.slice(0, -1), time.raw);
}

export function shipmentPlace(
  shipment: Resource | undefined,
  which: "port_of_discharge" | "destination",
): Place | null {
  const attributes = shipment?.attributes;
  return placeOf([attributes?.text(`${which}_name`)], attributes?.text(`${which}_locode`));
}

interface Hold {
  kind: ExceptionKind;
  name: string | null;
  description: string | null;
}

/** Lists one hold of each kind, the most serious first. A pending hold stops nothing yet. */
export function holdsInForce(holds: Fields[], codes: Codebook): Hold[] {
  const byKind = new Map<ExceptionKind, Hold>();
  for (const hold of holds.filter((each) => each.text("status")?.toLowerCase() !== "pending")) {
    const name = hold.text("name");
    const [meaning] = codes.reasons([name]);
    const kind = meaning ? meaning.exception : "hold";
    if (kind) byKind.set(kind, { kind, name, description: hold.text("description") });
  }
  const first = mostSerious([...byKind.keys()]);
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
