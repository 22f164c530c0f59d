import type { components } from "../api/schema.gen.ts";

export const dayMs = 86_400_000;

/** Formats "USD 4,200.00" from the digits, so that no amount is ever rounded for show. */
export function formatMoney({ amount, currency }: components["schemas"]["Money"]): string {
  return `${currency} ${amount.replace(/\d+/, (whole) => BigInt(whole).toLocaleString("en"))}`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Turns "customs_hold" into "Customs hold". */
export function words(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
}

const day = { day: "numeric", month: "short", year: "numeric" } as const;
const time = { hour: "2-digit", minute: "2-digit" } as const;

const asDay = new Intl.DateTimeFormat("en-GB", { ...day, timeZone: "UTC" });
const asWritten = new Intl.DateTimeFormat("en-GB", { ...day, ...time, timeZone: "UTC" });
const forViewer = new Intl.DateTimeFormat("en-GB", { ...day, ...time, timeZoneName: "short" });

export function formatInstant(instant: string): string {
  return forViewer.format(new Date(instant));
}

export const viewersZone = forViewer.resolvedOptions().timeZone;

/** Goes under a field that takes a time of day. */
export const inYourTime = `Your time (${viewersZone.replaceAll("_", " ")}).`;

const timeInSentence =
  /\b(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d) UTC|T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)/g;

/** The server's sentences have instants in UTC, and ETAs as stated. Never use this on a quotation. */
export function inViewersZone(sentence: string): string {
  return sentence.replace(timeInSentence, (written, day, clockInUtc) => {
    const iso = clockInUtc ? `${day}T${clockInUtc}Z` : written;
    return Number.isNaN(Date.parse(iso)) ? written : formatStated(iso);
  });
}

const hasOffset = (iso: string) => /T.*(Z|[+-]\d\d:\d\d)$/.test(iso);

/** The date, as "2027-01-05", that a promise or an ETA falls on at the destination. */
export function dayAt(timeZone: string, iso: string): string {
  if (!hasOffset(iso)) return iso.slice(0, 10);
  return new Date(iso).toLocaleDateString("sv-SE", { timeZone }); // Sweden writes ISO dates.
}

/** Formats a promise or an ETA. Only a time with an offset is moved to the viewer's zone. */
export function formatStated(iso: string): string {
  if (!iso.includes("T")) return asDay.format(new Date(iso));
  if (hasOffset(iso)) return formatInstant(iso);
  return `${asWritten.format(new Date(`${iso}Z`))} at destination`;
}

/** Formats an instant as "in 8 h" or "3 days ago". */
export function formatRelative(instant: string, now: string): string {
  const ms = Date.parse(instant) - Date.parse(now);
  const minutes = Math.floor(Math.abs(ms) / 60_000);
  if (minutes === 0) return ms > 0 ? "in under a minute" : "just now";
  return ms > 0 ? `in ${formatDuration(minutes)}` : `${formatDuration(minutes)} ago`;
}

export function formatDuration(minutes: number): string {
  if (minutes < 120) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h`;
  return counted(Math.floor(minutes / (24 * 60)), "day");
}

export function formatRoute(places: { origin?: string | null; destination?: string | null }) {
  const { origin, destination } = places;
  if (origin && destination) return `${origin} → ${destination}`;
  return destination ? `To ${destination}` : origin && `From ${origin}`;
}

/** Some carriers quote with no delivery date. */
export function formatEta(eta: string | null): string {
  return eta ? formatStated(eta) : "No date given";
}
