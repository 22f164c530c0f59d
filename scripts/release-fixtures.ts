// Keeps what this release writes and offers, for every later release to be tested against.
// A published release's folder is never written again, so replacing one takes `--replace`.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { invite } from "../src/access/invitations.ts";
import { createToken } from "../src/access/tokens.ts";
import { getUser } from "../src/access/users.ts";
import { apiClient } from "../src/cli/client.ts";
import { openDemoWorkspace } from "../src/cli/demo-workspace.ts";
import { serveWorkspace } from "../src/cli/serving.ts";
import { playScript, referenceCases } from "../src/demo/script.ts";
import { notaryOf } from "../src/desk/evidence/log.ts";
import { systemActorId } from "../src/domain/roles.ts";
import { pemOf } from "../src/evidence/log/key-file.ts";
import { thisRelease } from "../src/store/migrate.ts";
import { openStore } from "../src/store/open.ts";

const folder = join("test", "released", "fixtures", thisRelease.version);
if (existsSync(folder) && !process.argv.includes("--replace")) {
  console.error(`${folder} exists. If that release is not out yet, pass --replace.`);
  process.exit(1);
}

const dataDir = await fs.mkdtemp(join(tmpdir(), "scx-fixtures-"));
const store = await openStore({ dataDir });
const demo = await openDemoWorkspace(store, pino({ level: "error" }));
await playScript({ ...demo, say: () => {} });
const { url, access, stop } = await serveWorkspace(demo, { host: "127.0.0.1", port: 0 });

try {
  const { id: userId, email } = await getUser(access, demo.cast.admin.id);
  const { secret: token } = await createToken(access, systemActorId, { userId, name: "Fixture" });
  const api = apiClient({ url, token });

  const password = "the password of a synthetic workspace";
  const { link } = await invite(access, systemActorId, { email });
  await api.post("/join", { token: link.split("#")[1], password });

  const sheet = new FormData();
  sheet.set("file", new File([await fs.readFile("examples/shipments.csv")], "shipments.csv"));
  const { id } = await api.post<{ id: string }>("/imports", sheet);
  const statusOfImport = async () => (await api.get<{ status: string }>(`/imports/${id}`)).status;
  while ((await statusOfImport()) === "running") await sleep(100);
  assert.equal(await statusOfImport(), "done");

  await fs.rm(folder, { recursive: true, force: true });
  await fs.mkdir(folder, { recursive: true });
  const keep = (name: string, content: Parameters<typeof fs.writeFile>[1]) =>
    fs.writeFile(join(folder, name), content);

  for (const caseId of referenceCases) {
    await keep(`${caseId}.zip`, await api.get<Buffer>(`/cases/${caseId}/bundle`));
  }
  await keep("backup.jsonl.gz", api.download("/backups", "application/gzip"));
  await keep("openapi.json", `${JSON.stringify(await api.get("/openapi.json"))}\n`);

  const { fingerprint } = await api.get<{ fingerprint: string }>("/journal");
  const { total: shipments } = await api.get<{ total: number }>("/shipments");
  const about = "A synthetic workspace. Its key, token and password open nothing else.";
  // A backup does not hold the key, and needs it to bring back the signer and the password.
  const signingKey = pemOf(await notaryOf(demo.services).signingKey());
  const secrets = { password, token, signingKey };
  const facts = { about, now: demo.clock.read(), fingerprint, email, ...secrets, shipments };
  await keep("facts.json", `${JSON.stringify(facts, null, 2)}\n`);
  console.error(`Wrote ${folder}.`);
} finally {
  await stop();
  await demo.closeCarrier();
  await store.close();
  await fs.rm(dataDir, { recursive: true, force: true });
}
