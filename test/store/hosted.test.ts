import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startPostgres, type ThrowawayPostgres } from "../../scripts/postgres.ts";
import { openStore } from "../../src/store/open.ts";
import { openPostgres } from "../../src/store/postgres.ts";
import { routesTo } from "../../src/store/tls.ts";
import { testServerUrl } from "../support/store.ts";

test.each([
  ["db.example.com/scx", {}, ["unverified", "plain"]],
  ["127.0.0.1/scx", {}, ["plain", "unverified"]],
  ["%2Fvar%2Frun%2Fpostgresql/scx?sslmode=require", {}, ["plain"]],
  ["db.example.com/scx?sslrootcert=system", {}, ["verified"]],
  ["db.example.com/scx", { PGSSLMODE: "verify-full" }, ["verified"]],
  ["db.example.com/scx?sslmode=disable", { PGSSLMODE: "require" }, ["plain"]],
])("%s with %j is tried as %j", (address, env, wanted) => {
  function kindOf({ ssl }) {
    if (!ssl) return "plain";
    return ssl.rejectUnauthorized ? "verified" : "unverified";
  }
  expect(routesTo(`postgres://scx@${address}`, env).map(kindOf)).toEqual(wanted);
});

describe.runIf(testServerUrl)("a hosted PostgreSQL server", () => {
  let folder: string;
  let server: ThrowawayPostgres;
  let admin: pg.Client;

  function certify(name: string, ...more: string[]) {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"];
    const files = ["-keyout", `${name}.key`, "-out", `${name}.crt`, "-subj", `/CN=${name}`];
    execFileSync("openssl", ["req", "-x509", ...key, ...files, ...more], {
      cwd: folder,
      stdio: "pipe",
    });
  }

  // Its certificate is from a private authority, and names "localhost" but not 127.0.0.1.
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "scx-certificates-"));
    certify("ours");
    certify("other");
    certify(
      "server",
      "-CA",
      "ours.crt",
      "-CAkey",
      "ours.key",
      "-addext",
      "subjectAltName=DNS:localhost",
    );
    const read = (name: string) => readFileSync(join(folder, name), "utf8");
    server = await startPostgres(tmpdir(), {
      "server.crt": read("server.crt"),
      "server.key": read("server.key"),
      "postgresql.conf": "ssl = on\nhba_file = 'data/hosted.conf'\n",
      "hosted.conf": "hostssl all all all scram-sha-256\n",
    });
    admin = new pg.Client(`${server.url}?sslmode=no-verify`);
    await admin.connect();
  });
  afterAll(async () => {
    await admin?.end();
    await server?.stop();
    rmSync(folder, { recursive: true });
  });

  async function outcomeOf(url: string): Promise<string> {
    try {
      const { db, close } = await openPostgres(url.replace("=./", `=${folder}/`));
      const own = sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
      const { rows } = await own.execute(db).finally(close);
      return rows[0].ssl ? "encrypted" : "plain";
    } catch (error) {
      return error.refusal.message;
    }
  }

  test.each([
    ["127.0.0.1", "", /^encrypted$/],
    ["127.0.0.1", "sslmode=disable", /no encryption/],
    ["127.0.0.1", "sslmode=allow", /^encrypted$/],
    ["127.0.0.1", "sslmode=prefer", /^encrypted$/],
    ["127.0.0.1", "sslmode=require", /^encrypted$/],
    ["127.0.0.1", "sslmode=require&sslrootcert=./ours.crt", /^encrypted$/],
    ["127.0.0.1", "sslmode=require&sslrootcert=./other.crt", /certificate.*sslrootcert=FILE/],
    ["127.0.0.1", "sslmode=verify-ca&sslrootcert=./ours.crt", /^encrypted$/],
    ["127.0.0.1", "sslmode=verify-ca&sslrootcert=./other.crt", /certificate/],
    ["127.0.0.1", "sslmode=verify-full&sslrootcert=./ours.crt", /does not match/],
    ["localhost", "sslmode=verify-full&sslrootcert=./ours.crt", /^encrypted$/],
    ["localhost", "sslmode=verify-full", /certificate.*sslrootcert=FILE/],
    ["localhost", "sslmode=verify-ca", /certificate.*sslrootcert=FILE/],
    ["localhost", "sslmode=require&sslrootcert=./none.crt", /none.crt, which is missing/],
    ["localhost", "sslmode=require&sslrootcert=./ours.key", /holds no certificate/],
    ["localhost", "sslmode=require&sslrootcert=system", /needs sslmode=verify-full/],
    ["localhost", "sslmode=required", /sslmode must be/],
  ])("at %s with %j: %s", async (host, query, outcome) => {
    expect(await outcomeOf(`${server.url.replace("127.0.0.1", host)}?${query}`)).toMatch(outcome);
  });

  test("a server with no TLS is used only where the mode allows it", async () => {
    expect(await outcomeOf(`${testServerUrl}?sslmode=prefer`)).toBe("plain");
    expect(await outcomeOf(`${testServerUrl}?sslmode=require`)).toContain("does not support SSL");
  });

  async function openAsNewUser(setUp: string) {
    const username = `user_${randomUUID().slice(0, 8)}`;
    await admin.query(`create role ${username} login password 'hunter2'`);
    await admin.query(setUp.replaceAll("USER", username));
    const { href } = Object.assign(new URL(server.url), { username, password: "hunter2" });
    const store = await openStore({ dataDir: "unused", databaseUrl: href });
    onTestFinished(store.close);
    return store;
  }

  test.each([
    ["", /permission denied for schema public.*GRANT USAGE, CREATE/],
    ["alter role USER set search_path = missing", /names no schema that it may use/],
    ["alter role USER set default_transaction_read_only = on", /not a replica/],
  ])("a user who cannot create tables after %j is told what to do", async (setUp, words) => {
    await expect(openAsNewUser(setUp)).rejects.toMatchObject({
      refusal: { code: "database_not_permitted", message: expect.stringMatching(words) },
    });
  });

  test("the grant that is advised is enough, and other users need rights to the tables", async () => {
    await openAsNewUser("grant usage, create on schema public to USER");
    await expect(openAsNewUser("")).rejects.toThrow(/for table migrations.*owner of/);
    const { kind } = await openAsNewUser("grant all on all tables in schema public to USER");
    expect(kind).toBe("postgres");
  });
});
