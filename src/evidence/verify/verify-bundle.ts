import { ordersOf } from "../../domain/booking/booking.ts";
import { formatInstant } from "../../domain/time.ts";
import type { BundleFiles } from "../bundle/format.ts";
import { gapEntriesIn, historyOf } from "../bundle/history.ts";
import { gapsIn } from "../gap.ts";
import { fingerprintOf } from "../log/signing.ts";
import { unprovedIn } from "../packet/withheld.ts";
import { checkApprovers, checkOrders } from "./authority.ts";
import { checkDecisions } from "./decisions.ts";
import { type Check, type Find, Findings, printable, type Report, reportOn } from "./findings.ts";
import {
  checkCompleteness,
  checkDocuments,
  checkFiles,
  checkProofs,
  checkSignatures,
  provenIn,
} from "./integrity.ts";
import { type Bundle, readBundle } from "./read-bundle.ts";
import { checkRulings } from "./rulings.ts";

export interface BundleReport extends Report {
  caseId: string;
  madeAt: string;
  format: string;
  rules: string[];
  signer: { fingerprint: string; checked: boolean };
}

/** Needs no server, store or clock. `pinned` holds the fingerprints that may have signed it. */
export function verifyBundle(files: BundleFiles, pinned: string[] = []): BundleReport {
  const bundle = readBundle(files);
  const { audit, manifest } = bundle;
  const history = () => historyOf(audit);
  const which = provenIn(audit).every(({ proof }) => proof) ? "" : " that has a proof";

  const checks = Object.entries<(find: Find) => void>({
    "The files are those of the manifest": (find) => checkFiles(bundle, find),
    "The manifest and the checkpoint are signed": (find) => checkSignatures(bundle, find, pinned),
    [`Each entry${which} is in the sealed log`]: (find) => checkProofs(bundle, find),
    "No entry of the case is missing or out of order": (find) => checkCompleteness(bundle, find),
    "Scores, recommendations, validation and digests follow from the evidence": (find) =>
      checkDecisions(audit, history(), find),
    "Each approver had the right": (find) => {
      checkApprovers(history(), find);
      checkRulings(audit, history(), find);
    },
    "Each order was approved, exactly, before it was sent": (find) =>
      checkOrders(audit, history(), find),
    "The packet and the receipt say what the journal says": (find) => checkDocuments(bundle, find),
  }).map(([claim, check]) => run(claim, check));

  const isSound = checks.every(({ findings }) => findings.length === 0);
  return {
    ...reportOn(checks, isSound ? notesOn(bundle) : []),
    caseId: printable(manifest.caseId),
    madeAt: manifest.madeAt,
    format: manifest.format,
    rules: manifest.rules.map(printable),
    signer: { fingerprint: fingerprintOf(manifest.key), checked: pinned.length > 0 },
  };
}

/** Entries may hold anything. One that the rules cannot read is a finding, never a pass or a crash. */
function run(claim: string, check: (find: Find) => void): Check {
  const findings = new Findings();
  try {
    check(findings.add);
  } catch (error) {
    findings.add("record_unreadable", `A record could not be read: ${(error as Error).message}`);
  }
  return findings.against(claim);
}

function notesOn({ audit }: Bundle): string[] {
  const history = historyOf(audit);
  const orders = ordersOf(history.records.bookings);
  const outside = orders.filter(({ authorization }) => authorization.proposalId === null);
  const unknown = orders.filter(({ status }) => status === "unknown");
  const gaps = gapsIn(gapEntriesIn(audit));
  return [
    ...(audit.format === "scx-bundle/1" ? [] : unprovedIn(audit, history)),
    ...unknown.map(({ id }) => `The outcome of ${id} was unknown when this bundle was made.`),
    ...outside.map(({ id }) => `${id} was made outside Exception Commander, with no approval.`),
    ...gaps.map(({ foundAt }) => `The journal lost history, found at ${formatInstant(foundAt)}.`),
  ];
}
