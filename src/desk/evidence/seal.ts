import { streams } from "../../domain/journal.ts";
import { Refused } from "../../domain/refusal.ts";
import { systemActorId } from "../../domain/roles.ts";
import { type Checkpoint, signCheckpoint } from "../../evidence/log/checkpoint.ts";
import type { TreeHead } from "../../evidence/log/proofs.ts";
import { fingerprintOf, publicKeyOf } from "../../evidence/log/signing.ts";
import { entryHash, Frontier, subtreesOf } from "../../evidence/log/tree.ts";
import type { Database, Transaction } from "../../store/database.ts";
import { readWorkspace } from "../../store/desk/workspace.ts";
import {
  addLeaves,
  endWaiting,
  logSize,
  newestUnsealed,
  unsealedBatch,
} from "../../store/evidence/leaves.ts";
import { appendToJournal, readStream } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { CaseServices, Services } from "../services.ts";
import { checkAgainstCheckpoint } from "./check-checkpoint.ts";
import { headSince, journalDamaged, notaryOf, readHashes } from "./log.ts";

/** A round ends in time to sign a checkpoint, or to stop, however fast entries come. */
const batchesPerRound = 50;

/**
 * One round: adds the entries that wait to the log, then signs a checkpoint and keeps it. Any
 * number of servers may run it at once. Writers take no part, so they never wait for it.
 */
export async function sealJournal(
  services: CaseServices & Pick<Services, "notary">,
): Promise<{ checkpoint: Checkpoint; sealed: number }> {
  await checkAgainstCheckpoint(services);
  const key = await notaryOf(services).signingKey();
  await introduceKey(services, publicKeyOf(key));

  let sealed = 0;
  // Entries that come meanwhile wait for the next round, so that batches stay large.
  const newest = await newestUnsealed(services.db);
  for (let batches = 0; newest !== null && batches < batchesPerRound; batches += 1) {
    const positions = await services.db.transaction().execute(sealBatch);
    sealed += positions.length;
    if ((positions.at(-1) ?? newest) >= newest) break;
  }
  return { checkpoint: await keepCheckpoint(services), sealed };
}

/** Seals if it can, for work that must go on even when the log is damaged. */
export async function sealWhatCanBe(
  services: CaseServices & Pick<Services, "notary">,
): Promise<void> {
  await sealJournal(services).catch((error) => {
    if (!(error instanceof Refused)) throw error;
  });
}

/** Returns the journal positions that it sealed, in order. */
async function sealBatch(tx: Transaction): Promise<number[]> {
  await takeLock(tx, "seal");
  const batch = await unsealedBatch(tx);
  if (batch.length === 0) return [];

  // Rows that a data-only dump has put back wait again, though their leaves came with them.
  const fresh = batch.filter(({ isSealed }) => !isSealed);
  const frontier = await readFrontier(tx);
  const leaves = fresh.map(({ position, entry }) => ({
    position,
    index: frontier.size,
    hashes: frontier.add(entryHash(entry)),
  }));
  await addLeaves(tx, leaves);
  const positions = batch.map(({ position }) => position);
  await endWaiting(tx, positions);
  return positions;
}

async function readFrontier(db: Database): Promise<Frontier> {
  const whole = { start: 0, end: await logSize(db) };
  const hashOf = await readHashes(db, [whole]);
  if (!hashOf) throw journalDamaged();
  return new Frontier(whole.end, subtreesOf(whole).map(hashOf));
}

/**
 * Only committed leaves are signed, or a crash would leave the database looking behind. The lock
 * keeps servers that share a folder from replacing a checkpoint with an older one.
 */
function keepCheckpoint(services: Pick<Services, "db" | "clock" | "notary">): Promise<Checkpoint> {
  const notary = notaryOf(services);
  return services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "seal");
    const [last, key] = await Promise.all([notary.lastCheckpoint(), notary.signingKey()]);
    const head: TreeHead | string = last ? await headSince(tx, last) : await readFrontier(tx);
    if (typeof head === "string" || head.size === 0) throw journalDamaged();
    if (last?.size === head.size && last.key === publicKeyOf(key)) return last;

    const { installationId } = await readWorkspace(tx);
    const checkpoint = signCheckpoint(installationId, head, await services.clock.now(tx), key);
    await notary.keep(checkpoint);
    return checkpoint;
  });
}

export interface KeyIntroduced {
  key: string;
  fingerprint: string;
}

/** Journals a key's first use, so that a rotation, or a server with a key of its own, shows. */
async function introduceKey(
  services: Pick<Services, "db" | "clock" | "notary" | "log">,
  key: string,
): Promise<void> {
  if ((await notaryOf(services).lastCheckpoint())?.key === key) return;

  await services.db.transaction().execute(async (tx) => {
    await takeLock(tx, "seal");
    const known = await readStream<KeyIntroduced>(tx, streams.keys);
    if (known.some(({ data }) => data.key === key)) return;

    const data: KeyIntroduced = { key, fingerprint: fingerprintOf(key) };
    const at = await services.clock.now(tx);
    await appendToJournal(tx, [
      { stream: streams.keys, at, actorId: systemActorId, type: "key.introduced", data },
    ]);
    if (known.length === 0) return;
    const message = "This server signs with a new key. Unless it was rotated, share SCX_KEY_FILE.";
    services.log.warn({ fingerprint: data.fingerprint }, message);
  });
}
