import { latestOf, type StatedTime } from "../../domain/time.ts";
import type { Eta, Place } from "../../domain/tracking/event.ts";
import type { Codebook } from "./codebook.ts";
import type { Collector, Draft } from "./collector.ts";
import type { Fields } from "./json/fields.ts";
import { combined, type Interpretation } from "./meaning.ts";
import { asDestination, placeOf } from "./places.ts";
import { quoted } from "./warnings.ts";

/** Senders write a whole day as midnight, because the field must hold a time. */
function dayIfMidnight(time: StatedTime): StatedTime {
  if (!/T00:00:00(\.0+)?(Z|[+-]\d\d:\d\d)?$/.test(time.iso)) return time;
  return { raw: time.raw, iso: time.iso.slice(0, 10), precision: "day", zone: null };
}

/** A parcel's only estimate is of its delivery. */
export function deliveryEta(time: StatedTime | null, destination: Place | null): Eta | null {
  return time && { time: dayIfMidnight(time), place: asDestination(destination) };
}

export function addressPlace(address: Fields): Place | null {
  const region = address.text("state") ?? address.text("country");
  return placeOf([address.text("city"), region]);
}

export interface ParcelStatus extends Interpretation {
  code: string;
  reasonCode: string | null;
}

/** A parcel's status is broad and its detail exact, so the detail decides the exception. */
export function parcelStatus(
  codes: Codebook,
  status: string | null,
  detail: string | null,
): ParcelStatus {
  const code = status ?? "";
  const broad = status === null ? null : codes.status(status);
  const exact = codes.reasons([detail]);
  const said = combined(broad, exact);
  if (said.isReturn) return { ...said, code, reasonCode: detail };
  const isDelivered = broad?.milestone === "delivered";
  const exception = isDelivered ? said.exception : (exact[0]?.exception ?? said.exception);
  return {
    ...said,
    code,
    reasonCode: detail,
    milestone: isDelivered ? "delivered" : said.milestone,
    exception,
    releases: said.releases.filter((kind) => kind !== exception),
  };
}

type Scan = Omit<Draft, "format" | "sender" | "references">;

export interface Parcel extends Pick<Draft, "format" | "references"> {
  isTest: boolean;
  scans: Scan[];
  /** The parcel's present status and ETA, which may contradict its scans. */
  summary: Scan;
}

/** The ETA goes on the summary alone, so that a scan reads the same in every update. */
export function addParcel(collector: Collector, { scans, summary, ...parcel }: Parcel): void {
  const common = { ...parcel, sender: parcel.format };
  for (const scan of scans) {
    if (!scan.at) collector.warn(`A scan with the status ${quoted(scan.code)} has no date.`);
    collector.add({ ...common, ...scan });
  }
  const alike = scans.filter(
    ({ code, exception }) => code === summary.code && exception === summary.exception,
  );
  const since = latestOf(
    alike.flatMap(({ at }) => at ?? []),
    "UTC",
  );
  collector.add({ ...common, ...summary, role: "summary", at: summary.at ?? since });
}
