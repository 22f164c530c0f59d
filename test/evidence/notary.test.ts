import { generateKeyPairSync } from "node:crypto";
import { readdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { signCheckpoint } from "../../src/evidence/log/checkpoint.ts";
import { retiredKeys, rotateSigningKey, signingKeyPath } from "../../src/evidence/log/key-file.ts";
import { openNotary } from "../../src/evidence/log/notary.ts";
import { publicKeyOf } from "../../src/evidence/log/signing.ts";
import { emptyDataDir } from "../support/store.ts";

async function folder() {
  const settings = await emptyDataDir();
  onTestFinished(settings.remove);
  return settings;
}

const keyOf = async (notary) => publicKeyOf(await notary.signingKey());

test("servers that start together on one folder get one key, which only its owner can read", async () => {
  const settings = await folder();
  const notaries = await Promise.all([1, 2, 3, 4].map(() => openNotary(settings)));
  expect(new Set(await Promise.all(notaries.map(keyOf))).size).toBe(1);
  expect(await readdir(join(settings.dataDir, "evidence"))).toEqual(["signing-key.pem"]);
  expect((await stat(signingKeyPath(settings))).mode & 0o777).toBe(0o600);
});

test("a rotation reaches a notary that is already open, and the old public key is kept", async () => {
  const settings = await folder();
  const notary = await openNotary(settings);
  const old = await keyOf(notary);
  await rotateSigningKey(signingKeyPath(settings));
  expect(await keyOf(notary)).not.toBe(old);
  expect(await retiredKeys(signingKeyPath(settings))).toEqual([old]);
});

test("a key that was named is never made up, and must be Ed25519", async () => {
  const { dataDir } = await folder();
  const signingKeyFile = join(dataDir, "mounted.pem");
  await expect(openNotary({ dataDir, signingKeyFile })).rejects.toThrow("ENOENT");

  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  await writeFile(signingKeyFile, privateKey.export({ type: "pkcs8", format: "pem" }));
  await expect(openNotary({ dataDir, signingKeyFile })).rejects.toThrow(
    "not an unencrypted Ed25519",
  );
});

test("a checkpoint outlives the process, is kept when contradicted, and is never ignored", async () => {
  const settings = await folder();
  const notary = await openNotary(settings);
  const head = { size: 7, root: "a".repeat(64) };
  const checkpoint = signCheckpoint(
    "log",
    head,
    "2027-01-04T09:00:00.000Z",
    await notary.signingKey(),
  );
  await notary.keep(checkpoint);
  expect(await (await openNotary(settings)).lastCheckpoint()).toEqual(checkpoint);

  await notary.setAside(checkpoint);
  expect(await notary.lastCheckpoint()).toBeNull();
  expect(await notary.lostCheckpoints()).toEqual([checkpoint]);

  await writeFile(join(settings.dataDir, "evidence", "checkpoint.json"), "{");
  await expect(openNotary(settings)).rejects.toThrow("checkpoint.json is not a checkpoint");
});
