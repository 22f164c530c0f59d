import { type Audit, fileNames } from "../bundle/format.ts";
import type { History } from "../bundle/history.ts";
import { fingerprintOf } from "../log/signing.ts";
import { bookingsSection, guaranteeSection, outcomeOf } from "./bookings.ts";
import { claimsSection } from "./claims.ts";
import { decisionsSection } from "./decisions.ts";
import { freeTimeSection } from "./free-time.ts";
import { code, facts, inert, table, time } from "./markdown.ts";
import { documentsSection, optionsSection } from "./options.ts";
import { evidenceSection, gapSection, situationSection, standingOf } from "./situation.ts";
import { withheldSection } from "./withheld.ts";

/**
 * The case, for people. The verifier renders it again and compares, so this folder's wording is
 * part of the bundle's format: see docs/evidence.md before changing a word.
 */
export function packetOf(audit: Audit, history: History): string {
  const blocks = [
    `# Recovery packet for ${inert(audit.caseId)}`,
    `As of ${time(audit.madeAt)}, ${standingOf(audit, history)}`,
    outcomeOf(audit, history),
    ...gapSection(audit),
    ...situationSection(audit, history),
    ...freeTimeSection(history),
    ...claimsSection(history),
    ...documentsSection(audit, history),
    ...optionsSection(audit, history),
    ...decisionsSection(audit, history),
    ...bookingsSection(audit, history),
    ...guaranteeSection(audit, history),
    ...evidenceSection(history),
    ...withheldSection(audit, history),
    ...filesSection(audit, history),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function filesSection({ checkpoint, entries, attachments }: Audit, { records }: History): string[] {
  const hasReceipt = records.bookings.some(({ receipt }) => receipt);
  const files = [
    [fileNames.packet, "This document."],
    [fileNames.audit, "The journal's entries, each with its proof of inclusion in the log."],
    ...(hasReceipt ? [[fileNames.receipt, "Each receipt, with the words that it rests on."]] : []),
    ...(attachments?.length
      ? [[`${fileNames.attachments}/`, "The files of the quotes and of the case."]]
      : []),
    [fileNames.manifest, "The SHA-256 of each other file and of the last entry, signed."],
  ] satisfies string[][];

  return [
    "## Files",
    table(
      ["File", "Holds"],
      files.map(([name = "", holds = ""]) => [code(name), holds]),
    ),
    facts({
      "Entries on this case": entries.length,
      "Entries in the log": checkpoint.size,
      "Root of the log": code(checkpoint.root),
      "Signing key": code(fingerprintOf(checkpoint.key)),
    }),
    "This page alone proves nothing. Check the bundle with `scx verify BUNDLE.zip --key FINGERPRINT`, " +
      "using a fingerprint that did not come with it.",
  ];
}
