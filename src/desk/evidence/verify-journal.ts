import { isSame } from "../../domain/canonical.ts";
import { foldShipment } from "../../domain/facts/fold.ts";
import { logOf } from "../../domain/facts/statement.ts";
import { counted } from "../../domain/text.ts";
import { formatInstant } from "../../domain/time.ts";
import { type Gap, gapWording } from "../../evidence/gap.ts";
import type { Checkpoint } from "../../evidence/log/checkpoint.ts";
import { isSigned } from "../../evidence/log/signing.ts";
import { type Find, Findings, type Report, reportOn } from "../../evidence/verify/findings.ts";
import { LogWalk } from "../../evidence/verify/log-walk.ts";
import type { Database } from "../../store/database.ts";
import {
  compareRecords,
  type RecordKey,
  recordKinds,
  recordsWithNoRow,
  shipmentsWithFacts,
  strayEntries,
} from "../../store/evidence/cross-checks.ts";
import { countUnsealed, logSize, sealedBatch } from "../../store/evidence/leaves.ts";
import type { CaseServices, Services } from "../services.ts";
import { readGaps } from "../workspace/pause.ts";
import { notaryOf } from "./log.ts";
import { sealWhatCanBe } from "./seal.ts";

export interface JournalReport extends Report {
  /** How many entries were checked. */
  entries: number;
}

export interface JournalCheck {
  /** A checkpoint that was kept where the server cannot write. */
  earlier?: Checkpoint | undefined;
  signal?: AbortSignal;
}

/** A running server seals first, so that what it has just written is checked too. */
export async function sealAndVerify(
  services: CaseServices & Pick<Services, "notary">,
  check: JournalCheck,
): Promise<JournalReport> {
  await sealWhatCanBe(services);
  return verifyJournal(services, check);
}

/** Reads everything, a batch at a time, and writes nothing. Work may go on meanwhile. */
export async function verifyJournal(
  store: Pick<Services, "db" | "notary">,
  { earlier, signal }: JournalCheck = {},
): Promise<JournalReport> {
  const { db } = store;
  const last = await notaryOf(store).lastCheckpoint();
  const lost = await notaryOf(store).lostCheckpoints();
  const size = await logSize(db);
  const gaps = await readGaps(db);

  const isExplained = ({ root }: Checkpoint) =>
    gaps.some((gap) => gap.reconciled && gap.checkpoint?.root === root);
  const checkpoints = [last, earlier, ...lost.filter((each) => !isExplained(each))].flatMap(
    (each) => each ?? [],
  );

  const [sealing, growth, records] = [new Findings(), new Findings(), new Findings()];
  const sizes = checkpoints.map((each) => each.size);
  const walk = new LogWalk(sizes, sealing.add);
  await walkLog(db, walk, { size, signal, findMissingRow: records.add });
  for (const { stream, seq } of await strayEntries(db, 100)) {
    sealing.add("entry_unsealed", `Entry ${seq} of ${stream} is neither sealed nor waiting to be.`);
  }

  for (const checkpoint of checkpoints) checkGrowth(checkpoint, walk, growth.add);
  if (checkpoints.length === 0 && size > 0) {
    growth.add("no_checkpoint", "No checkpoint was found. Check SCX_DATA_DIR, or give one.");
  }
  for (const gap of gaps.filter(countsAgainst)) growth.add("gap_not_reconciled", accountOf(gap));
  await checkRecords(db, records.add, signal);
  await checkShipments(db, records.add, signal);

  const checks = [
    sealing.against("Each entry is as it was sealed"),
    growth.against("The log has only grown since each checkpoint"),
    records.against(
      "Shipments, cases, options, cards, bookings, policies and users agree with the audit trail",
    ),
  ];
  const waiting = await countUnsealed(db);
  const notes = [
    ...gaps.filter((gap) => !countsAgainst(gap)).map(accountOf),
    ...(waiting > 0 ? [`Not sealed yet, so not checked: ${counted(waiting, "row")}.`] : []),
  ];
  return { ...reportOn(checks, notes), entries: size };
}

async function walkLog(
  db: Database,
  walk: LogWalk,
  { size, signal, findMissingRow }: { size: number; signal?: AbortSignal; findMissingRow: Find },
): Promise<void> {
  while (walk.next < size) {
    signal?.throwIfAborted();
    const leaves = await sealedBatch(db, walk.next, size);
    if (leaves.length === 0) return;
    for (const leaf of leaves) walk.visit(leaf);

    const carried = leaves.flatMap(({ entry }) => entry?.data ?? []);
    for (const kind of recordKinds) {
      for (const key of await recordsWithNoRow(db, kind, carried)) {
        findMissingRow("record_missing", `The ${kind} ${key} is in the journal, and has no row.`);
      }
    }
  }
}

function checkGrowth(checkpoint: Checkpoint, walk: LogWalk, find: Find): void {
  const { size, root, at } = checkpoint;
  const name = `The checkpoint of ${formatInstant(at)}`;
  if (!isSigned(checkpoint)) {
    find("bad_signature", `${name} has been changed since it was signed.`);
  } else if (walk.next < size) {
    find("journal_truncated", `${name} covers ${size} entries, and the log has ${walk.next}.`);
  } else if (walk.rootAt(size) !== root) {
    find("journal_rewritten", `${name} signed other entries than the log's first ${size}.`);
  }
}

async function checkRecords(db: Database, find: Find, signal?: AbortSignal): Promise<void> {
  for (const kind of recordKinds) {
    let after: RecordKey | undefined;
    do {
      signal?.throwIfAborted();
      const rows = await compareRecords(db, kind, after);
      for (const { key, agrees } of rows) {
        if (agrees === null) find("record_unjournaled", `The ${kind} ${key} is in no entry.`);
        if (agrees === false)
          find("record_differs", `The ${kind} ${key} does not agree with the audit trail.`);
      }
      after = rows.at(-1)?.key;
    } while (after !== undefined);
  }
}

async function checkShipments(db: Database, find: Find, signal?: AbortSignal): Promise<void> {
  let after: string | undefined;
  do {
    signal?.throwIfAborted();
    const rows = await shipmentsWithFacts(db, after);
    for (const { reference, shipment, changes } of rows) {
      if (isSame(shipment, foldShipment(reference, logOf(changes)))) continue;
      find("record_differs", `The shipment ${reference} is not what its facts make it.`);
    }
    after = rows.at(-1)?.reference;
  } while (after !== undefined);
}

/** A restore that contradicts no checkpoint says nothing against the journal. It is only noted. */
function countsAgainst({ checkpoint, reconciled }: Gap): boolean {
  return checkpoint !== null && !reconciled;
}

function accountOf({ cause, foundAt, reconciled }: Gap): string {
  const ending = reconciled
    ? `${reconciled.by.name} reconciled it at ${formatInstant(reconciled.at)}.`
    : "No manager has reconciled it.";
  return `A gap was found at ${formatInstant(foundAt)}. ${gapWording[cause]} ${ending}`;
}
