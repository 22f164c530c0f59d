import { formatMoney, type Money } from "../../domain/money.ts";
import type { Actor } from "../../domain/roles.ts";
import type { Instant, StatedTime } from "../../domain/time.ts";
import { withheld } from "../bundle/disclosed.ts";

// Anything that was typed, imported or received reaches the packet through `inert` or `quotation`.
// Ranges are spelled out because Unicode's classes move between Node releases.

/** Controls, zero-width characters and those that reverse the direction of text. */
const invisible =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
  /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;
const plainWords = /^[A-Za-z0-9\u00c0-\u024f][A-Za-z0-9\u00c0-\u024f ,.:;'"()/%+?!–—-]*$/;
/** Some renderers make a link of an address even when its punctuation is escaped. */
const address = /:\/\/|www\.|[a-z0-9]\.[a-z]{2}/i;

export function visible(text: string): string {
  return text.replace(invisible, (character) => {
    const code = character.charCodeAt(0).toString(16).toUpperCase();
    return `[U+${code.padStart(4, "0")}]`;
  });
}

/** Text within a line. Plain words stand as they are, and anything else becomes a code span. */
export function inert(text: string | null | undefined): string {
  if (!text?.trim()) return "not given";
  return plainWords.test(text) && !address.test(text) ? text : code(text);
}

export function code(text: string): string {
  // Renderers disagree on an escaped bar in a table, so a broken bar stands in for it.
  const line = visible(text.replace(/[\t\r\n]+/g, " ")).replaceAll("|", "¦");
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** A block of text, inside a fence that nothing in it can close. */
export function quotation(text: string): string {
  const shown = visible(text.replace(/\r\n?/g, "\n"));
  const fence = fenceFor(shown, 3);
  return `${fence}text\n${shown}\n${fence}`;
}

function fenceFor(text: string, lengthMin: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), lengthMin));
}

export function table(header: string[], rows: (string | number)[][]): string {
  const lines = [header, header.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Rows with nothing to say are left out. */
export function facts(rows: Record<string, string | number | null | undefined>): string {
  const given = Object.entries(rows).filter(([, value]) => value !== null && value !== undefined);
  return table(
    ["Fact", "On record"],
    given.map(([name, value]) => [name, value ?? ""]),
  );
}

export function time(instant: Instant): string {
  return inert(`${instant.slice(0, 10)} ${instant.slice(11, 19)} UTC`);
}

export function stated(when: StatedTime | null | undefined): string {
  return when ? inert(when.iso) : "not known";
}

export function amount(money: Money | null | undefined): string {
  return money ? formatMoney(money) : "not known";
}

/** Somebody whose only name is their e-mail address goes by their id. */
export function person({ id, name, role }: Actor): string {
  return `${inert(name === withheld ? id : name)} (${words(role)})`;
}

/** A code of ours, such as `not_booked`. */
export function words(name: string): string {
  return inert(name.replaceAll("_", " "));
}
