import type { KeyObject } from "node:crypto";
import { existsSync } from "node:fs";
import { streams } from "../../domain/journal.ts";
import { conflict, Refused } from "../../domain/refusal.ts";
import { systemActorId } from "../../domain/roles.ts";
import {
  ensureSigningKey,
  type NotarySettings,
  recordRetiredKeys,
  signingKeyPath,
} from "../../evidence/log/key-file.ts";
import { folderNotary } from "../../evidence/log/notary.ts";
import { fingerprintOf, newSigningKey, publicKeyOf } from "../../evidence/log/signing.ts";
import type { Database, Transaction } from "../../store/database.ts";
import { appendToJournal, readStream } from "../../store/journal.ts";
import { takeLock } from "../../store/locks.ts";
import type { Services } from "../services.ts";
import type { KeyIntroduced } from "./seal.ts";

/** The public keys that this workspace has signed with, the latest last. */
async function earlierKeys(db: Database, settings: NotarySettings): Promise<string[]> {
  const journaled = await readStream<KeyIntroduced>(db, streams.keys);
  const checkpoint = await folderNotary(settings).lastCheckpoint();
  return [...journaled.map(({ data }) => data.key), ...(checkpoint ? [checkpoint.key] : [])];
}

/** A server that made itself another key would change the signer of every bundle, unasked. */
export async function refuseLostKey(db: Database, settings: NotarySettings): Promise<void> {
  const last = (await earlierKeys(db, settings)).at(-1);
  const path = signingKeyPath(settings);
  if (!last || existsSync(path)) return;
  const message =
    `The key that signs this workspace's evidence is not at ${path}. ` +
    `Its fingerprint is ${fingerprintOf(last)}.\n` +
    "Put your copy there, or check SCX_DATA_DIR and SCX_KEY_FILE. " +
    'If it is lost for good, run `scx key replace --reason "…"`, and tell your auditors.';
  throw new Refused(conflict("signing_key_lost", message));
}

/** Gives a workspace a new key in place of one that is gone, and returns its fingerprint. */
export async function replaceLostKey(
  { db, clock }: Pick<Services, "db" | "clock">,
  settings: NotarySettings,
  reason: string,
): Promise<string> {
  const path = signingKeyPath(settings);
  if (existsSync(path)) {
    const message = `The key is not lost: it is at ${path}. \`scx key rotate\` changes it.`;
    throw new Refused(conflict("signing_key_present", message));
  }
  const earlier = await earlierKeys(db, settings);
  const lostKey = earlier.at(-1);
  if (!lostKey) {
    const message = "This workspace has signed nothing yet. Check SCX_DATA_DIR and DATABASE_URL.";
    throw new Refused(conflict("no_key_to_replace", message));
  }

  // The entry comes first, so that no crash leaves a new key with no reason on record.
  const key = await db.transaction().execute((tx) => journalNewKey(clock, tx, { lostKey, reason }));
  await recordRetiredKeys(settings, earlier);
  await ensureSigningKey(path, key);
  return fingerprintOf(publicKeyOf(key));
}

export async function journalNewKey(
  clock: Services["clock"],
  tx: Transaction,
  { lostKey, reason }: { lostKey: string; reason: string },
): Promise<KeyObject> {
  await takeLock(tx, "seal");
  const privateKey = newSigningKey();
  const key = publicKeyOf(privateKey);
  const data = { key, fingerprint: fingerprintOf(key), replaces: fingerprintOf(lostKey), reason };
  const at = await clock.now(tx);
  await appendToJournal(tx, [
    { stream: streams.keys, at, actorId: systemActorId, type: "key.replaced", data },
  ]);
  return privateKey;
}
