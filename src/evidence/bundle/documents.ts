import assert from "node:assert/strict";
import type { KeyObject } from "node:crypto";
import { sha256Hex } from "../../domain/canonical.ts";
import { decimalAmount } from "../../domain/money.ts";
import { signed } from "../log/signing.ts";
import { entryHash } from "../log/tree.ts";
import { packetOf } from "../packet/packet.ts";
import { type Audit, type BundleFiles, fileNames, type Manifest } from "./format.ts";
import { type History, historyOf } from "./history.ts";

/** The text of each file but the manifest. All of it follows from the audit record. */
export interface Documents {
  packet: string;
  audit: string;
  /** Null until a booking has been seen to exist. */
  receipt: string | null;
}

export function documentsOf(audit: Audit): Documents {
  const history = historyOf(audit);
  const receipts = receiptsIn(history);
  return {
    packet: packetOf(audit, history),
    audit: jsonText(audit),
    receipt: receipts.length > 0 ? jsonText({ caseId: audit.caseId, receipts }) : null,
  };
}

function receiptsIn({ records }: History) {
  return records.bookings.flatMap(({ id, status, idempotencyKey, wireReference, receipt }) => {
    if (!receipt) return [];
    return {
      id: receipt.id,
      bookingId: id,
      bookingStatus: status,
      idempotencyKey,
      wireReference,
      bookingReference: receipt.bookingReference,
      cost: { amount: decimalAmount(receipt.cost), currency: receipt.cost.currency },
      basis: receipt.basis,
      observedAt: receipt.observedAt,
      raw: receipt.raw.untrusted,
    };
  });
}

export function bundleOf(
  audit: Audit,
  key: KeyObject,
  attachments: BundleFiles = new Map(),
): BundleFiles {
  const { packet, audit: record, receipt } = documentsOf(audit);
  const files: BundleFiles = new Map([
    [fileNames.packet, Buffer.from(packet)],
    [fileNames.audit, Buffer.from(record)],
    ...attachments,
  ]);
  if (receipt) files.set(fileNames.receipt, Buffer.from(receipt));
  return files.set(fileNames.manifest, Buffer.from(jsonText(manifestOf(audit, files, key))));
}

function manifestOf(audit: Audit, files: BundleFiles, key: KeyObject): Manifest {
  const { caseId, madeAt, entries } = audit;
  const last = entries.at(-1);
  assert(last, `${caseId} has no entries`);

  const statement = {
    format: audit.format,
    rules: rulesNamedIn(audit),
    caseId,
    madeAt,
    entries: { count: entries.length, lastHash: entryHash(last.entry) },
    files: Object.fromEntries([...files].map(([name, bytes]) => [name, sha256Hex(bytes)])),
  } as const;
  return signed(statement, key);
}

function rulesNamedIn(audit: Audit): string[] {
  const bases = [...historyOf(audit).steps.map(({ entry }) => entry.data), audit.outlook];
  return [...new Set(bases.flatMap((basis) => basis?.reliedOn?.rules ?? []))].sort();
}

function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
