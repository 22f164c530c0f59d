import { sha256Hex } from "../../domain/canonical.ts";
import { attachmentsIn } from "../../domain/decision/attachment.ts";
import { type JournalEntry, streams } from "../../domain/journal.ts";
import { pathOf } from "../bundle/attachments.ts";
import { opened, readable } from "../bundle/disclosed.ts";
import { unguessableCount } from "../bundle/disclosure.ts";
import { documentsOf } from "../bundle/documents.ts";
import { type Audit, fileNames, type Proven } from "../bundle/format.ts";
import { dataOf } from "../first-format/entries.ts";
import { isIncluded } from "../log/proofs.ts";
import { fingerprintOf, isSigned } from "../log/signing.ts";
import { entryHash } from "../log/tree.ts";
import type { Find } from "./findings.ts";
import type { Bundle } from "./read-bundle.ts";

// Whether the bundle is as it was signed. None of this needs to know what an entry means.

export function nameOf({ seq, type, stream }: JournalEntry): string {
  return `Entry ${seq} of ${stream} (${type})`;
}

export function checkFiles({ files, manifest, audit }: Bundle, find: Find): void {
  const listed = new Map(Object.entries(manifest.files));
  for (const [name, hash] of listed) {
    const bytes = files.get(name);
    if (!bytes) find("file_missing", `${name} is in the manifest, and not in the bundle.`);
    else if (sha256Hex(bytes) !== hash) find("file_altered", `${name} has been changed.`);
  }
  const known = [
    fileNames.packet,
    fileNames.audit,
    fileNames.receipt,
    ...(audit.attachments ?? []),
  ];
  for (const name of files.keys()) {
    const isCovered = name === fileNames.manifest || (listed.has(name) && known.includes(name));
    if (!isCovered) find("file_unlisted", `${name} is no part of the signed bundle.`);
  }
  checkAttachments({ files, audit }, find);
}

/** The manifest is only the signer's word. The journal has the hash from the day it was attached. */
function checkAttachments({ files, audit }: Omit<Bundle, "manifest">, find: Find): void {
  const attached = attachmentsIn(audit.entries.map((proven) => readable(proven).data));
  const hashes = new Map(attached.map((attachment) => [pathOf(attachment), attachment.sha256]));
  for (const path of audit.attachments ?? []) {
    const bytes = files.get(path);
    if (bytes && sha256Hex(bytes) === hashes.get(path)) continue;
    find("attachment_differs", `${path} is not here as it was attached to this case.`);
  }
}

export function checkSignatures({ manifest, audit }: Bundle, find: Find, pinned: string[]): void {
  const statements = { manifest, checkpoint: audit.checkpoint };
  for (const [name, statement] of Object.entries(statements)) {
    const signer = fingerprintOf(statement.key);
    if (!isSigned(statement)) {
      find("bad_signature", `The ${name} has been changed since it was signed.`);
    }
    if (pinned.length > 0 && !pinned.includes(signer)) {
      find("wrong_signer", `The ${name} is signed by ${signer}, which is not the expected key.`);
    }
  }
  if (manifest.key !== audit.checkpoint.key) {
    find("signers_differ", "The manifest and the checkpoint are signed by different keys.");
  }
  if (manifest.caseId !== audit.caseId || manifest.madeAt !== audit.madeAt) {
    find("manifest_misplaced", `The manifest was not made for this ${fileNames.audit}.`);
  }
}

export function provenIn({ entries, facts = [], context }: Audit): Proven[] {
  return [...entries, ...facts, ...context];
}

export function checkProofs({ audit }: Bundle, find: Find): void {
  for (const { entry, index, proof, disclosed } of provenIn(audit)) {
    if (proof && !isIncluded(entryHash(entry), index, proof, audit.checkpoint)) {
      find("entry_altered", `${nameOf(entry)} is not what was sealed in the log.`);
    }
    // An entry that was sealed whole has no commitments, whatever its text may look like.
    if (disclosed && (!entry.nonce || opened(entry.data, disclosed).unused > 0)) {
      find("part_altered", `${nameOf(entry)} discloses a part that is not what was sealed.`);
    }
    if (!proof && !mayLackProof(index, audit)) {
      find("entry_unproved", `${nameOf(entry)} has no proof.`);
    }
  }
}

/** A proof may be withheld only for an unsalted entry, or for one that was sealed close to it. */
function mayLackProof(index: number, audit: Audit): boolean {
  if (audit.format === "scx-bundle/1") return false;
  const all = provenIn(audit);
  const whole = all.filter(({ entry, proof }) => !entry.nonce && !proof);
  return whole.some((each) => Math.abs(index - each.index) < 2 * (all.length + unguessableCount));
}

export function checkCompleteness({ audit, manifest }: Bundle, find: Find): void {
  const stream = streams.case(audit.caseId);
  for (const { entry } of audit.entries) {
    if (entry.stream !== stream) find("entry_misplaced", `${nameOf(entry)} is not this case's.`);
  }
  checkSequence(audit.entries, stream, find);
  const wholes = audit.format === "scx-bundle/1" ? [streams.policy, streams.gaps] : [streams.gaps];
  for (const whole of wholes) {
    const entries = audit.context.filter(({ entry }) => entry.stream === whole);
    checkSequence(entries, whole, find);
  }
  checkFacts(audit, find);

  const { count, lastHash } = manifest.entries;
  const last = audit.entries.toSorted((a, b) => a.entry.seq - b.entry.seq).at(-1)?.entry;
  const lastSeq = last?.seq ?? 0;
  if (lastSeq < count) {
    find("bundle_cut_off", `The case had ${count} entries, and the bundle ends at ${lastSeq}.`);
  } else if (lastSeq > count || (last && entryHash(last) !== lastHash)) {
    find("last_entry_differs", "The last entry is not the one that the manifest names.");
  }
}

/** Every revision that the case names is here, once and in order, and is of the case's shipment. */
function checkFacts({ entries, facts = [] }: Audit, find: Find): void {
  const named = entries.map(readable).map(dataOf);
  const reference = named.find((data) => data.case)?.case?.shipmentReference ?? "";
  const needed = named.reduce((last, { revision = 0 }) => Math.max(last, revision), 0);

  for (const [place, { entry }] of facts.entries()) {
    if (entry.stream !== streams.shipment(reference)) {
      find("entry_misplaced", `${nameOf(entry)} is not of this case's shipment.`);
    } else if (dataOf(entry).facts?.revision !== place + 1) {
      find("entry_missing", `The bundle lacks revision ${place + 1} of the shipment's facts.`);
      return;
    }
  }
  if (facts.length < needed) {
    find("entry_missing", `The bundle lacks revision ${facts.length + 1} of the shipment's facts.`);
  }
}

function checkSequence(proven: Proven[], stream: string, find: Find): void {
  for (const [place, { entry, index }] of proven.entries()) {
    const previous = proven[place - 1];
    if (!previous || (entry.seq > previous.entry.seq && index > previous.index)) continue;
    find("entries_reordered", `${nameOf(entry)} is out of the order in which it was sealed.`);
  }

  let expected = 1;
  for (const seq of proven.map(({ entry }) => entry.seq).sort((a, b) => a - b)) {
    const missing =
      seq - 1 === expected ? `entry ${expected}` : `entries ${expected} to ${seq - 1}`;
    if (seq > expected) find("entry_missing", `The bundle lacks ${missing} of ${stream}.`);
    expected = seq + 1;
  }
}

/** The packet and the receipt follow from the journal, so they are rendered again and compared. */
export function checkDocuments({ files, audit }: Bundle, find: Find): void {
  const expected = documentsOf(audit);
  for (const document of ["packet", "receipt"] as const) {
    const name = fileNames[document];
    const bytes = files.get(name);
    const difference = differenceBetween(
      bytes ? new TextDecoder().decode(bytes) : null,
      expected[document],
    );
    if (difference) find(`${document}_differs`, `${name} ${difference}.`);
  }
}

function differenceBetween(given: string | null, expected: string | null): string | null {
  if (given === expected) return null;
  if (given === null) return "is missing";
  if (expected === null) return "is here, and the journal gives none";

  const [said, due] = [given.split("\n"), expected.split("\n")];
  const differing = said.findIndex((line, place) => line !== due[place]);
  if (differing === -1) return `is cut off at line ${said.length}`;
  const quote = (line = "") => `"${line.trim().slice(0, 200)}"`;
  const [says, should] = [quote(said[differing]), quote(due[differing])];
  return `says ${says} on line ${differing + 1}, where the journal gives ${should}`;
}
