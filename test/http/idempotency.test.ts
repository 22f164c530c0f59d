import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { startSession } from "../../src/access/sessions.ts";
import { createToken } from "../../src/access/tokens.ts";
import { conflict, Refused } from "../../src/domain/refusal.ts";
import { receiveUpload } from "../../src/http/uploads.ts";
import { pruneKeys } from "../../src/store/idempotency.ts";
import { caller, cookieHeader, startShell } from "../support/http.ts";
import { openTestStore } from "../support/store.ts";

const store = await openTestStore();
const { db } = store;
await sql`create table notes (id serial, text text)`.execute(db);

/** What a test does just before, and just after, the write of the note with this text. */
const before = new Map();
const after = new Map();

async function addNote(text, on = db) {
  const { rows } = await sql`insert into notes (text) values (${text}) returning id`.execute(on);
  return rows[0];
}

// These routes know nothing of keys, as none has to.
const config = { permission: "contribute" };
function noteRoutes(api) {
  const body = z.object({ text: z.string(), isAlone: z.boolean().optional() });
  api.post("/notes", { config, schema: { body } }, async ({ body: { text, isAlone } }, reply) => {
    await before.get(text)?.();
    const note = await (isAlone
      ? addNote(text)
      : db.transaction().execute((tx) => addNote(text, tx)));
    await after.get(text)?.();
    return reply.code(201).send(note);
  });
  api.post("/notes/files", { config }, async (request) =>
    addNote((await receiveUpload(request)).bytes.toString()),
  );
}

const servers = [
  await startShell({ db, routes: [noteRoutes] }),
  await startShell({ db, routes: [noteRoutes] }),
];
afterAll(() => Promise.all(servers.map(({ server }) => server.close())).finally(store.close));

const [shell] = servers;
const admin = await shell.withToken("admin");
const elsewhere = caller(servers[1].url, admin.headers);
const newKey = () => ({ "idempotency-key": randomUUID() });
const notesOf = async (text) =>
  (await sql`select from notes where text = ${text}`.execute(db)).rows.length;
const ageKeys = (age) =>
  sql`update idempotency_keys set created_at = now() - ${age}::interval`.execute(db);

test("the same key gives the first answer again, on any server, in any order of fields", async () => {
  const key = newKey();
  const first = await admin.post("notes", { text: "again", isAlone: false }, key);
  const second = await elsewhere.post("notes", { isAlone: false, text: "again" }, key);
  expect([second.status, second.body]).toEqual([201, first.body]);
  expect([first, second].map(({ headers }) => headers.get("idempotent-replayed"))).toEqual([
    null,
    "true",
  ]);
  expect(await notesOf("again")).toBe(1);

  await admin.post("notes", { text: "again" }, newKey());
  await admin.post("notes", { text: "again" });
  expect(await notesOf("again")).toBe(3);
});

test.each([false, true])(
  "requests that race make one record (lone statement: %s)",
  async (isAlone) => {
    const [text, key] = [randomUUID(), newKey()];
    const racers = [admin, elsewhere, admin, elsewhere];
    let arrived = 0;
    before.set(text, async () => {
      arrived += 1;
      await expect.poll(() => arrived).toBe(racers.length);
    });
    const answers = await Promise.all(
      racers.map((who) => who.post("notes", { text, isAlone }, key)),
    );
    expect(answers.map(({ status, body }) => [status, body])).toEqual(
      Array(4).fill([201, { id: answers[0].body.id }]),
    );
    expect(await notesOf(text)).toBe(1);
  },
);

test("a key is refused for another request, and is nothing to another user", async () => {
  const key = newKey();
  await admin.post("notes", { text: "mine" }, key);
  const reused = { status: 422, code: "idempotency_key_reused" };
  expect((await admin.post("notes", { text: "changed" }, key)).body).toMatchObject(reused);
  expect((await admin.post("tokens", { name: "Script" }, key)).body).toMatchObject(reused);
  expect(await notesOf("changed")).toBe(0);

  const { secret } = await createToken(shell.access, "system", {
    userId: admin.user.id,
    name: "2",
  });
  const otherToken = caller(shell.url, { authorization: `Bearer ${secret}` });
  const repeated = await otherToken.post("notes", { text: "mine" }, key);
  expect(repeated.body.code).toBe("already_carried_out");
  await (await shell.withToken("operator")).post("notes", { text: "mine" }, key);
  expect(await notesOf("mine")).toBe(2);

  const tooLong = { "idempotency-key": "k".repeat(256) };
  expect((await admin.post("notes", { text: "" }, tooLong)).body.code).toBe("bad_idempotency_key");
});

test("a request that changed nothing leaves its key free", async () => {
  const key = newKey();
  for (const error of [new Refused(conflict("not_yet", "Not yet.")), new Error("A fault")]) {
    before.set("later", () => Promise.reject(error));
    expect((await admin.post("notes", { text: "later" }, key)).status).toBeGreaterThan(400);
  }
  before.delete("later");
  expect((await admin.post("notes", { text: "later" }, key)).status).toBe(201);
  expect(await notesOf("later")).toBe(1);
});

test("a server that stops or fails after the write leaves no way to a second record", async () => {
  const [frozenKey, failedKey] = [newKey(), newKey()];
  let thaw = () => {};
  after.set("frozen", () => new Promise((resolve) => (thaw = resolve)));
  const frozen = admin.post("notes", { text: "frozen" }, frozenKey);
  onTestFinished(async () => void (await Promise.all([thaw(), frozen])));
  await expect.poll(() => notesOf("frozen")).toBe(1);
  await ageKeys("2 minutes");

  after.set("failed", () => Promise.reject(new Error("A fault")));
  expect((await admin.post("notes", { text: "failed" }, failedKey)).status).toBe(500);

  for (const [text, key] of Object.entries({ frozen: frozenKey, failed: failedKey })) {
    const { body } = await elsewhere.post("notes", { text }, key);
    expect(body).toMatchObject({ status: 409, code: "already_carried_out" });
    expect(await notesOf(text)).toBe(1);
  }
});

test("a file is known by its bytes, from a browser whose other cookies change", async () => {
  const session = cookieHeader(await startSession(shell.access, admin.user.id));
  const key = newKey();
  function upload(text) {
    const form = new FormData();
    form.set("file", new File([text], "notes.txt"));
    const cookie = `proxy=${randomUUID()}; ${session}`;
    return caller(shell.url, { cookie }).post("notes/files", form, key);
  }
  const first = await upload("file one");
  expect((await upload("file one")).body).toEqual({ id: first.body.id });
  expect((await upload("file two")).body.code).toBe("idempotency_key_reused");
  expect([await notesOf("file one"), await notesOf("file two")]).toEqual([1, 0]);
});

test("a token is given again, and is not in the table", async () => {
  const key = newKey();
  const { secret } = (await admin.post("tokens", { name: "Feed" }, key)).body;
  expect((await admin.post("tokens", { name: "Feed" }, key)).body.secret).toBe(secret);

  const { rows } =
    await sql`select *, encode(answer, 'escape') as text from idempotency_keys`.execute(db);
  for (const hidden of [secret, "Feed", key["idempotency-key"]]) {
    expect(JSON.stringify(rows)).not.toContain(hidden);
  }
});

test("a key is kept for seven days", async () => {
  const key = newKey();
  const counts = [];
  for (const age of ["0 days", "6 days 23 hours", "7 days 1 hour"]) {
    await ageKeys(age);
    await pruneKeys(db);
    await admin.post("notes", { text: "old" }, key);
    counts.push(await notesOf("old"));
  }
  expect(counts).toEqual([1, 1, 2]);
});

test("the API's description offers the header on every POST that has a caller", () => {
  const without = Object.entries(shell.server.swagger().paths)
    .filter(([, { post }]) => post?.["x-roles"])
    .filter(([, { post }]) => !post.parameters?.some(({ name }) => name === "Idempotency-Key"));
  expect(without.map(([path]) => path)).toEqual(["/api/v1/backups"]);
});
