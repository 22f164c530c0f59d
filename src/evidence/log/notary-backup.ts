import { z } from "zod";
import { type Checkpoint, checkpointSchema } from "./checkpoint.ts";
import { type NotarySettings, recordRetiredKeys } from "./key-file.ts";
import { folderNotary, type Notary } from "./notary.ts";
import { fingerprintOf, publicKeyOf } from "./signing.ts";

export const notaryBackupSchema = z.object({
  publicKey: z.base64(),
  retiredKeys: z.array(z.base64()),
  checkpoint: checkpointSchema.nullable(),
  lostCheckpoints: z.array(checkpointSchema),
});

/** The public keys and checkpoints in a backup. The private key stays out of a token's reach. */
export type NotaryBackup = z.infer<typeof notaryBackupSchema>;

export async function backUpNotary(notary: Notary): Promise<NotaryBackup> {
  return {
    publicKey: publicKeyOf(await notary.signingKey()),
    retiredKeys: await notary.retiredKeys(),
    checkpoint: await notary.lastCheckpoint(),
    lostCheckpoints: await notary.lostCheckpoints(),
  };
}

/** A folder that outlived its database may know more of the journal than the backup does. */
export function laterCheckpoint(here: Checkpoint | null, { checkpoint }: NotaryBackup) {
  return here && here.size >= (checkpoint?.size ?? 0) ? here : checkpoint;
}

/** Adds a backup's keys and checkpoints to this folder, and returns both signers' fingerprints. */
export async function restoreNotary(settings: NotarySettings, holdings: NotaryBackup) {
  const notary = folderNotary(settings);
  const [current, backedUp] = [publicKeyOf(await notary.signingKey()), holdings.publicKey];
  const retired = [...holdings.retiredKeys, backedUp].filter((each) => each !== current);
  await recordRetiredKeys(settings, retired);

  for (const lost of holdings.lostCheckpoints) await notary.setAside(lost);
  const last = laterCheckpoint(await notary.lastCheckpoint(), holdings);
  if (last) await notary.keep(last);
  return { signer: fingerprintOf(current), backupSigner: fingerprintOf(backedUp) };
}
