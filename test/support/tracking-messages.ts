/**
 * The project's own tracking messages: one shipment's story, told in each format.
 *
 *     trackingMessage("x12-315", "customsHold", { reference: "BL-1", at: "2027-03-04T10:00:00Z" })
 */
import { createHash } from "node:crypto";
import type { Identifier } from "../../src/domain/case/shipment.ts";
import type { TrackingFormat } from "../../src/domain/tracking/event.ts";

/**
 * `onTime` gives the first sailing and an ETA. `rollover` names the next sailing, a week later,
 * with no code for it, so it means something only beside an `onTime`.
 */
export type Story =
  "onTime" | "delay" | "customsHold" | "customsRelease" | "rollover" | "damage" | "delivery";

export interface Facts {
  reference: string;
  /** When it happened and was reported, in UTC. Each story has a default, in the order above. */
  at?: string;
  /** A day, for `onTime`, `delay` and `rollover`. Formats that need a time give noon. */
  eta?: string;
}

const destination = { name: "Rotterdam", locode: "NLRTM" };
const ediSender = "BLUEWATER";

const defaults: Record<Story, { at: string; eta?: string }> = {
  onTime: { at: "2027-03-01T09:00:00Z", eta: "2027-04-05" },
  delay: { at: "2027-03-02T09:00:00Z", eta: "2027-04-20" },
  customsHold: { at: "2027-03-03T09:00:00Z" },
  customsRelease: { at: "2027-03-04T09:00:00Z" },
  rollover: { at: "2027-03-05T09:00:00Z", eta: "2027-04-12" },
  damage: { at: "2027-03-06T09:00:00Z" },
  delivery: { at: "2027-03-07T09:00:00Z" },
};

export const stories = Object.keys(defaults) as Story[];

interface Told {
  reference: string;
  at: string;
  eta: string | undefined;
  id: string;
  sailing: { vessel: string; imo: string; voyage: string; departs: string };
}

const firstSailing = {
  vessel: "NORTHERN TERN",
  imo: "9000001",
  voyage: "014W",
  departs: "2027-03-08T18:00:00Z",
};
const nextSailing = {
  vessel: "SOUTHERN PETREL",
  imo: "9000013",
  voyage: "022W",
  departs: "2027-03-15T18:00:00Z",
};

const digits = (iso: string) => iso.replace(/\D/g, "");
const dateAndClock = (iso: string) => `${digits(iso).slice(0, 8)}*${digits(iso).slice(8, 12)}`;
const minutes = (iso: string) => digits(iso).slice(0, 12);

/** Wraps segments in a sound X12 envelope. */
export function x12(type: string, body: string[], sentAt = defaults.onTime.at): string {
  const parties = `ZZ*${ediSender.padEnd(15)}*ZZ*${"SHIPPER".padEnd(15)}`;
  const blank = " ".repeat(10);
  const sent = dateAndClock(sentAt);
  const segments = [
    `ISA*00*${blank}*00*${blank}*${parties}*${sent.slice(2)}*U*00401*000000001*0*P*>`,
    `GS*${type === "315" ? "QO" : "QM"}*${ediSender}*SHIPPER*${sent}*1*X*004010`,
    `ST*${type}*0001`,
    ...body,
    `SE*${body.length + 2}*0001`,
    "GE*1*1",
    "IEA*1*000000001",
  ];
  return segments.map((segment) => `${segment}~\n`).join("");
}

/** Wraps segments in a sound IFTSTA. */
export function iftsta(body: string[], sentAt = defaults.onTime.at): string {
  const sent = minutes(sentAt);
  const segments = [
    `UNB+UNOC:3+${ediSender}+SHIPPER+${sent.slice(2, 8)}:${sent.slice(8)}+1`,
    "UNH+1+IFTSTA:D:99B:UN",
    "BGM+23+1+9",
    `DTM+137:${sent}UTC:303`,
    ...body,
    `UNT+${body.length + 4}+1`,
    "UNZ+1+1",
  ];
  return segments.map((segment) => `${segment}'\n`).join("");
}

function road(status: string, { reference, at, eta }: Told): string {
  const body = [
    `B10*PRO-${reference}*${reference}*BLUW`,
    "N1*CN*EXAMPLE CYCLES",
    `N4*${destination.name}`,
    "LX*1",
    `AT7*${status}***${dateAndClock(at)}*UT`,
    `MS1*${status.startsWith("D1") ? destination.name : "Venlo"}**NL`,
    ...(eta ? [`AT7*AG*NS***${digits(eta)}`] : []),
  ];
  return x12("214", body, at);
}

function ocean(status: string, { reference, at, eta, sailing }: Told): string {
  const where = ["I", "SD"].includes(status) ? "CNSHA" : destination.locode;
  const body = [
    `B4***${status}*${dateAndClock(at)}******${where}*UN`,
    `N9*BM*${reference}`,
    ...(eta ? [`Q2*${sailing.imo}********${sailing.voyage}***L*${sailing.vessel}`] : []),
    "R4*L*UN*CNSHA*Shanghai*CN",
    ...(eta ? [`DTM*139*${dateAndClock(sailing.departs)}*UT`] : []),
    `R4*E*UN*${destination.locode}*${destination.name}*NL`,
    ...(eta ? [`DTM*139*${digits(eta)}`] : []),
  ];
  return x12("315", body, at);
}

function edifact(status: string, { reference, at, eta, sailing }: Told): string {
  const delivery = `${destination.locode}:139:6:${destination.name}`;
  const leg = [
    `TDT+20+${sailing.voyage}+1+++++${sailing.imo}:146:11:${sailing.vessel}`,
    "LOC+9+CNSHA:139:6:Shanghai",
    `DTM+133:${minutes(sailing.departs)}UTC:303`,
    `LOC+7+${delivery}`,
    `DTM+132:${digits(eta ?? "")}:102`,
  ];
  const body = [
    "CNI+1",
    `STS+1+${status}`,
    `RFF+BM:${reference}`,
    `DTM+334:${minutes(at)}UTC:303`,
    ...(eta ? ["LOC+175+CNSHA:139:6:Shanghai", ...leg] : [`LOC+175+${delivery}`]),
  ];
  return iftsta(body, at);
}

function dcsa(own: object, { reference, at, eta, id, sailing }: Told): string {
  const common = {
    eventCreatedDateTime: at,
    documentReferences: [{ documentReferenceType: "TRD", documentReferenceValue: reference }],
  };
  if (!eta) {
    const actual = { eventID: id, eventClassifierCode: "ACT", eventDateTime: at };
    return JSON.stringify([{ ...common, ...actual, ...own }]);
  }
  const call = (code: string, eventDateTime: string, place: typeof destination) => ({
    ...common,
    eventID: `${id}-${code}`,
    eventType: "TRANSPORT",
    eventClassifierCode: "EST",
    transportEventTypeCode: code,
    eventDateTime,
    transportCall: {
      UNLocationCode: place.locode,
      location: { locationName: place.name },
      exportVoyageNumber: sailing.voyage,
      vessel: { vesselIMONumber: sailing.imo, vesselName: sailing.vessel },
    },
  });
  return JSON.stringify([
    call("DEPA", sailing.departs, { name: "Shanghai", locode: "CNSHA" }),
    { ...call("ARRI", `${eta}T12:00:00Z`, destination), ...own },
  ]);
}

function easypost([status, detail]: string[], { reference, at, eta, id }: Told): string {
  const standing = { status, status_detail: detail };
  return JSON.stringify({
    id: `evt_${id}`,
    object: "Event",
    description: "tracker.updated",
    mode: "production",
    created_at: at,
    result: {
      object: "Tracker",
      mode: "production",
      tracking_code: reference,
      ...standing,
      updated_at: at,
      est_delivery_date: eta ? `${eta}T00:00:00Z` : null,
      tracking_details: [{ object: "TrackingDetail", ...standing, datetime: at }],
    },
  });
}

function aftership(subtag: string, { reference, at, eta, id }: Told): string {
  const standing = { tag: subtag.split("_")[0], subtag };
  return JSON.stringify({
    event: "tracking_update",
    event_id: id,
    ts: Date.parse(at) / 1000,
    msg: {
      tracking_number: reference,
      slug: "example-post",
      ...standing,
      latest_estimated_delivery: eta ? { type: "specific", datetime: eta } : null,
      checkpoints: [{ ...standing, checkpoint_time: at, created_at: at }],
    },
  });
}

function shippo([status, code]: string[], { reference, at, eta, id }: Told): string {
  const entry = { object_id: id, object_created: at, status, substatus: { code }, status_date: at };
  return JSON.stringify({
    event: "track_updated",
    test: false,
    data: {
      tracking_number: reference,
      carrier: "example_post",
      eta: eta ? `${eta}T00:00:00Z` : null,
      tracking_status: { ...entry, object_updated: at },
      tracking_history: [entry],
    },
  });
}

type Terminal49Event = { event: string } | { changeset: object };

function terminal49(own: Terminal49Event, { reference, at, eta, id, sailing }: Told): string {
  const link = (type: string, linkedId = type) => ({ data: { type, id: linkedId } });
  const event = "event" in own ? own.event : "container.updated";
  const type = "event" in own ? "transport_event" : "container_updated_event";
  const whereAndWhen = event.endsWith("vessel_departed")
    ? { timestamp: sailing.departs, location_locode: "CNSHA", voyage_number: sailing.voyage }
    : { timestamp: at, location_locode: destination.locode };
  const shipment = {
    bill_of_lading_number: reference,
    destination_name: destination.name,
    destination_locode: destination.locode,
    destination_timezone: "Europe/Amsterdam",
    destination_eta_at: eta ? `${eta}T12:00:00Z` : null,
  };
  return JSON.stringify({
    data: {
      id,
      type: "webhook_notification",
      attributes: { event, created_at: at },
      relationships: { reference_object: link(type, `${id}-event`) },
    },
    included: [
      {
        ...link(type, `${id}-event`).data,
        attributes: { ...own, ...whereAndWhen, created_at: at, timezone: "Europe/Amsterdam" },
        relationships: { shipment: link("shipment"), ...(eta && { vessel: link("vessel") }) },
      },
      { ...link("shipment").data, attributes: shipment },
      { ...link("vessel").data, attributes: { name: sailing.vessel, imo: sailing.imo } },
    ],
  });
}

function teller<Code>(
  identifierType: Identifier["type"],
  write: (code: Code, told: Told) => string,
  codes: Partial<Record<Story, Code>>,
) {
  const tell = (story: Story, told: Told) => {
    const code = codes[story];
    if (code === undefined) throw new Error(`This format cannot express ${story}.`);
    return write(code, told);
  };
  return { identifierType, stories: Object.keys(codes) as Story[], tell };
}

const customs = [{ name: "customs", status: "hold" }];
const estimatedDeparture = { event: "container.transport.estimated.vessel_departed" };
const ofCustoms = { eventType: "SHIPMENT", documentTypeCode: "CUS" };

const tellers = {
  "x12-214": teller("shipment", road, {
    onTime: "X6*NS",
    delay: "SD*AO",
    customsHold: "PR*CA",
    customsRelease: "AJ*NS",
    damage: "A9*NS",
    delivery: "D1*NS",
  }),
  "x12-315": teller("bill_of_lading", ocean, {
    onTime: "I",
    delay: "SD",
    customsHold: "PA",
    customsRelease: "CT",
    rollover: "I",
    damage: "B",
    delivery: "D",
  }),
  iftsta: teller("bill_of_lading", edifact, {
    onTime: "74",
    delay: "20+63",
    customsHold: "17",
    customsRelease: "12",
    rollover: "74",
    damage: "18",
    delivery: "21",
  }),
  dcsa: teller<object>("bill_of_lading", dcsa, {
    onTime: {},
    delay: { delayReasonCode: "WEA" },
    customsHold: { ...ofCustoms, shipmentEventTypeCode: "HOLD" },
    customsRelease: { ...ofCustoms, shipmentEventTypeCode: "RELS" },
    rollover: {},
    delivery: {
      eventType: "EQUIPMENT",
      equipmentEventTypeCode: "DROP",
      emptyIndicatorCode: "LADEN",
      transportCall: { facilityTypeCode: "CLOC", UNLocationCode: destination.locode },
    },
  }),
  // EasyPost and Shippo say that a parcel is held, but not by whom: theirs reads as a plain hold.
  easypost: teller("tracking_number", easypost, {
    onTime: ["in_transit", "departed_facility"],
    delay: ["in_transit", "weather_delay"],
    customsHold: ["in_transit", "held"],
    customsRelease: ["out_for_delivery", "out_for_delivery"],
    damage: ["failure", "damaged"],
    delivery: ["delivered", "arrived_at_destination"],
  }),
  aftership: teller("tracking_number", aftership, {
    onTime: "InTransit_001",
    delay: "Exception_005",
    customsHold: "Exception_004",
    customsRelease: "InTransit_005",
    damage: "Exception_012",
    delivery: "Delivered_001",
  }),
  shippo: teller("tracking_number", shippo, {
    onTime: ["TRANSIT", "package_departed"],
    delay: ["TRANSIT", "delayed"],
    customsHold: ["TRANSIT", "package_held"],
    customsRelease: ["TRANSIT", "out_for_delivery"],
    damage: ["TRANSIT", "package_damaged"],
    delivery: ["DELIVERED", "delivered"],
  }),
  // Terminal49 has no code for a delay: its ETA moves.
  terminal49: teller<Terminal49Event>("bill_of_lading", terminal49, {
    onTime: estimatedDeparture,
    delay: estimatedDeparture,
    customsHold: { changeset: { holds_at_pod_terminal: [[], customs] } },
    customsRelease: { changeset: { holds_at_pod_terminal: [customs, []] } },
    rollover: estimatedDeparture,
    delivery: { event: "container.transport.delivered" },
  }),
} satisfies Record<TrackingFormat, unknown>;

export function formatsExpressing(story: Story): TrackingFormat[] {
  const formats = Object.keys(tellers) as TrackingFormat[];
  return formats.filter((format) => tellers[format].stories.includes(story));
}

/** The identifier that a shipment needs for this format's messages to find it. */
export function identifierIn(format: TrackingFormat, reference: string): Identifier {
  return { type: tellers[format].identifierType, value: reference };
}

/** The kind of exception that the `customsHold` story reads as. */
export function holdKindIn(format: TrackingFormat): "hold" | "customs_hold" {
  return format === "easypost" || format === "shippo" ? "hold" : "customs_hold";
}

/** The same arguments give the same bytes, ids included. */
export function trackingMessage(format: TrackingFormat, story: Story, facts: Facts): Buffer {
  const { reference, at, eta } = { ...defaults[story], ...facts };
  const id = createHash("sha256").update([story, reference, at, eta].join()).digest("hex");
  const sailing = story === "rollover" ? nextSailing : firstSailing;
  return Buffer.from(
    tellers[format].tell(story, { reference, at, eta, id: id.slice(0, 24), sailing }),
  );
}
