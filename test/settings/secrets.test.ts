import { cp } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { rotateSigningKey, signingKeyPath } from "../../src/evidence/log/key-file.ts";
import { changeSetting } from "../../src/settings/change.ts";
import { ok } from "../support/world.ts";
import { shareDesk } from "./shared-desk.ts";

const { desk, store, dataDir, env, another, connect, expectNoSecretShown } = await shareDesk();
const { admin, user, change } = desk;

const problemsAt = ({ settings }) => settings.entries.flatMap(({ problem }) => problem ?? []);

test("secrets under a key that a server lacks keep their cards, send nothing, and can be typed again", async () => {
  const { given, ...tms } = await connect("locked");
  const card = await desk.cardFor("locked");
  const stranger = await another({}, join(dataDir, "other-key"));
  expect(problemsAt(stranger)).toMatchObject([expect.stringContaining("Type it again")]);

  const { profile, carrier: locked } = stranger.services.connectors.find(
    (each) => each.profile.name === "locked",
  );
  expect(profile).toEqual(card.action.connector);
  expect(await locked.cancel({ reference: "R", bookingReference: "B" })).toEqual({
    kind: "not_sent",
  });
  expect(tms.requests).toEqual([]);

  const retyped = {
    ...(await change("connectors", "locked", "http", given)),
    isSameAccount: true,
  };
  await changeSetting(stranger.settings, user, retyped);
  expect(problemsAt(stranger)).toEqual([]);
});

test("secrets follow the signing key when it is rotated, and open only for their own address", async () => {
  await connect("rotated");
  await rotateSigningKey(signingKeyPath({ dataDir }));
  expect(problemsAt(await another())).toEqual([]);
  const onlyTheNewKey = { env: { ...env, SCX_KEY_FILE: join(dataDir, "copy", "key.pem") } };
  await cp(signingKeyPath({ dataDir }), onlyTheNewKey.env.SCX_KEY_FILE);
  expect(problemsAt(await another(onlyTheNewKey))).toEqual([]);

  await sql`update settings set record = jsonb_set(record, '{answers,url}', '"http://127.0.0.1:9"')
      where id = 'connectors/rotated'`.execute(store.db);
  expect(problemsAt(await another())).toHaveLength(1);
});

test("a change is journalled, and its secret is in no answer, log, journal entry or table", async () => {
  await connect("last");
  await expectNoSecretShown();
  const { items } = await ok(admin.get("journal/entries?limit=200"));
  expect(items.find(({ type }) => type === "setting.added")).toMatchObject({
    actorName: "Test admin",
    statements: ["Set up the connector last."],
  });
});
