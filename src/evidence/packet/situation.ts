import type { JournaledCase } from "../../domain/case/entries.ts";
import type { Evidence } from "../../domain/case/evidence.ts";
import { counted } from "../../domain/text.ts";
import type { Audit } from "../bundle/format.ts";
import { gapEntriesIn, type History } from "../bundle/history.ts";
import { gapsIn } from "../gap.ts";
import { inDeskWords } from "./desk-words.ts";
import { facts, inert, person, quotation, stated, table, time, words } from "./markdown.ts";

export function standingOf({ format }: Audit, { records }: History): string {
  if (!records.case) return "the journal holds no record of this case.";
  const { status, closedBecause, version, risk } = records.case;
  const state = `the case is **${inDeskWords(words(status), format)}**, at version ${version}`;
  return closedBecause
    ? `${state} (${words(closedBecause)}).`
    : `${state}, with ${counted(risk.units, "unit")} at risk.`;
}

export function situationSection({ format }: Audit, { records, steps }: History): string[] {
  const shipment = records.shipment();
  if (!shipment || !records.case) return [];

  const versions = steps.flatMap(({ entry: { at, data }, before }) =>
    data.case && data.case.version !== before.case?.version
      ? [versionRow(data.case, at, format)]
      : [],
  );
  return [
    "## Situation",
    facts({
      Shipment: inert(shipment.reference),
      From: inert(shipment.origin),
      To: inert(shipment.destination),
      Carrier: shipment.carrier && inert(shipment.carrier),
      "Dates are read in": inert(shipment.timeZone),
      "Case opened": time(records.case.openedAt),
    }),
    table(["Version", "Since", "Status", "ETA", "Promised by", "At risk", "Exceptions"], versions),
  ];
}

function versionRow({ version, status, risk }: JournaledCase, at: string, format: Audit["format"]) {
  return [
    version,
    time(at),
    inDeskWords(words(status), format),
    stated(risk.eta),
    risk.firstPromise ? stated(risk.firstPromise) : "–",
    counted(risk.units, "unit"),
    risk.exceptions.map(words).join(", ") || "none",
  ];
}

export function evidenceSection({ steps }: History): string[] {
  const quoted: string[] = [];
  function say(evidence: Evidence): string {
    if (evidence.trust !== "untrusted") return inert(evidence.statement);
    const name = `Quotation ${quoted.length + 1}`;
    const flag = evidence.flagged ? " **It reads like an instruction.**" : "";
    const caption = `${name}, from ${inert(evidence.source)}.${flag}`;
    quoted.push(`${caption}\n\n${quotation(evidence.quotation.untrusted)}`);
    return `${name}, below.`;
  }

  const rows = steps.flatMap(({ entry: { seq, at, type, data } }) => {
    if (!data.evidence?.length) {
      return [[seq, time(at), "–", "–", `Recorded: ${words(type.replaceAll(".", " "))}.`]];
    }
    return data.evidence.map((each) => [
      seq,
      time(at),
      words(each.trust),
      inert(each.source),
      say(each),
    ]);
  });

  const caution = "What follows came from outside. It is untrusted, and no rule read it.";
  return [
    "## Evidence",
    "Trust is `system` for what the product worked out, `operator` for what a signed-in person " +
      "entered, `carrier data` for coded fields from outside, and `untrusted` for outside text.",
    table(["Entry", "Time", "Trust", "Source", "Statement"], rows),
    ...(quoted.length > 0 ? [caution, ...quoted] : []),
  ];
}

/** Entries that were lost may have been this case's, so every packet says so. */
export function gapSection(audit: Audit): string[] {
  const gaps = gapsIn(gapEntriesIn(audit));
  if (gaps.length === 0) return [];

  const rows = gaps.map(({ foundAt, cause, reconciled }) => [
    time(foundAt),
    words(cause),
    reconciled
      ? `By ${person(reconciled.by)} at ${time(reconciled.at)}: ${inert(reconciled.account)}`
      : "**Not yet**",
  ]);
  return [
    "## Gaps in the journal",
    "This workspace's database has lost history. Entries on this case may have been in it.",
    table(["Found", "The database was", "Reconciled"], rows),
  ];
}
