import { existsSync } from "node:fs";
import { z } from "zod";
import { type Checkpoint, checkpointSchema } from "./checkpoint.ts";
import {
  ensureSigningKey,
  type NotarySettings,
  parseSigningKey,
  pemOf,
  recordRetiredKey,
  signingKeyPath,
} from "./key-file.ts";
import { folderNotary, type Notary } from "./notary.ts";
import { fingerprintOf, publicKeyOf } from "./signing.ts";

export const holdingsSchema = z.object({
  signingKey: z.string(),
  retiredKeys: z.array(z.base64()),
  checkpoint: checkpointSchema.nullable(),
  lostCheckpoints: z.array(checkpointSchema),
});

/** All that a notary holds, as a backup carries it. */
export type Holdings = z.infer<typeof holdingsSchema>;

export async function holdingsOf(notary: Notary): Promise<Holdings> {
  return {
    signingKey: pemOf(await notary.signingKey()),
    retiredKeys: await notary.retiredKeys(),
    checkpoint: await notary.lastCheckpoint(),
    lostCheckpoints: await notary.lostCheckpoints(),
  };
}

/** A folder that outlived its database may know more of the journal than the backup does. */
export function laterCheckpoint(here: Checkpoint | null, { checkpoint }: Holdings) {
  return here && here.size >= (checkpoint?.size ?? 0) ? here : checkpoint;
}

/**
 * Adds them to what the folder holds. A key that is there already may be the newer, so it stays.
 * Returns the fingerprint of the key that now signs, and of the backup's.
 */
export async function takeOver(settings: NotarySettings, holdings: Holdings) {
  const notary = folderNotary(settings);
  const path = signingKeyPath(settings);
  const key = parseSigningKey(holdings.signingKey, "The backup's key");
  const hadKey = existsSync(path);
  if (!hadKey) await ensureSigningKey(path, key);

  const [current, backedUp] = [publicKeyOf(await notary.signingKey()), publicKeyOf(key)];
  // One that is managed elsewhere is often mounted where nothing can be written beside it.
  if (!(hadKey && settings.signingKeyFile)) {
    const retired = [...holdings.retiredKeys, backedUp].filter((each) => each !== current);
    for (const each of retired) await recordRetiredKey(path, each);
  }

  for (const lost of holdings.lostCheckpoints) await notary.setAside(lost);
  const last = laterCheckpoint(await notary.lastCheckpoint(), holdings);
  if (last) await notary.keep(last);
  return { signer: fingerprintOf(current), backupSigner: fingerprintOf(backedUp) };
}
