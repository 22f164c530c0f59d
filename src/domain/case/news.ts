import { type Instant, isAfter, type StatedTime } from "../time.ts";
import {
  currentEta,
  type EtaClaim,
  type ExceptionKind,
  latestClaimBySource,
  type OpenException,
  type Shipment,
  undeliveredLines,
} from "./shipment.ts";

/** Kinds that a new ETA answers. The rest stop the goods, and stand until somebody clears them. */
const matterOfTime: ExceptionKind[] = ["delay", "rollover", "delivery_failed"];

export function stopsTheGoods(kind: ExceptionKind): boolean {
  return !matterOfTime.includes(kind);
}

/** Enough for the timeline. The journal keeps them all. */
const etaClaimsKept = 50;

export function withEta(shipment: Shipment, claim: EtaClaim): Shipment {
  return {
    ...shipment,
    etaClaims: recentClaims([...shipment.etaClaims, claim]),
    exceptions: shipment.exceptions.flatMap((each) => afterEtas(each, [claim], shipment)),
  };
}

export function recentClaims(claims: EtaClaim[]): EtaClaim[] {
  const lastWords = latestClaimBySource({ etaClaims: claims });
  const firstKept = claims.length - etaClaimsKept;
  return claims.filter((each, index) => index >= firstKept || lastWords.includes(each));
}

/** What is left of an exception once these ETAs have followed it: itself, or nothing. */
export function afterEtas(
  exception: OpenException,
  claims: Pick<EtaClaim, "eta">[],
  shipment: Shipment,
): OpenException[] {
  if (claims.length === 0 || exception.bookingId || stopsTheGoods(exception.kind)) {
    return [exception];
  }
  const isAnswered = claims.some(({ eta }) => keepsEveryPromise(eta, shipment));
  return isAnswered ? [] : [{ ...exception, awaitsEta: false }];
}

function keepsEveryPromise(eta: StatedTime, shipment: Shipment): boolean {
  const misses = (promise: StatedTime) => isAfter(eta, promise, shipment.timeZone);
  return !undeliveredLines(shipment).some((line) => misses(line.promisedBy));
}

/** What somebody learned about a shipment, or about one of its recovery legs. */
export interface Report {
  exception?: ExceptionKind;
  unitsAffected?: number;
  eta?: StatedTime;
  /** An exception that is over, such as a hold that was released. */
  cleared?: ExceptionKind;
  bookingId?: string;
}

export function applyReport(
  shipment: Shipment,
  report: Report,
  source: string,
  now: Instant,
): Shipment {
  const bookingId = report.bookingId ?? null;
  const isReplaced = (standing: OpenException) =>
    standing.bookingId === bookingId && [report.exception, report.cleared].includes(standing.kind);

  const informed =
    report.eta && !bookingId
      ? withEta(shipment, { eta: report.eta, source, assertedAt: now })
      : shipment;
  const exceptions = informed.exceptions.filter((standing) => !isReplaced(standing));

  const kind = report.exception;
  if (kind && !isToldByTheEta(informed, report)) {
    const unitsAffected = report.unitsAffected ?? null;
    const awaitsEta = !bookingId && !report.eta && !stopsTheGoods(kind);
    exceptions.push({ kind, reportedAt: now, unitsAffected, awaitsEta, bookingId });
  }
  return { ...informed, exceptions };
}

/** Where there is an ETA, it alone says whether a delay matters. */
function isToldByTheEta(shipment: Shipment, report: Report): boolean {
  return report.exception === "delay" && !report.bookingId && currentEta(shipment) !== null;
}
