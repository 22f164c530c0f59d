// Reads the TLS settings of a database's address as libpq does, since hosts write theirs for it.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import type pg from "pg";
import { invalid, Refused } from "../domain/refusal.ts";

type Route = Pick<pg.ClientConfig, "connectionString" | "ssl" | "sslnegotiation">;

const parameters = ["sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "sslnegotiation"];

/** Returns the ways to connect that the address allows, in the order to try them. */
export function routesTo(databaseUrl: string, env = process.env): Route[] {
  const url = new URL(databaseUrl);
  const query = new URLSearchParams(url.search);
  const given = (name: string) => query.get(name) || env[`PG${name.toUpperCase()}`] || undefined;
  // `ssl` is node-postgres's own parameter, and keeps its meaning there.
  if (query.has("ssl") && !query.has("sslmode")) return [{ connectionString: databaseUrl }];

  // node-postgres would let its reading of these override ours.
  for (const name of [...parameters, "ssl"]) url.searchParams.delete(name);
  const connectionString = databaseUrl.replace(/\?.*/s, "") + url.search;

  const host = query.get("host") || url.hostname || env.PGHOST || "localhost";
  if (/^(\/|%2f)/i.test(host)) return [{ connectionString, ssl: false }];
  const mode = given("sslmode") ?? defaultMode(host, given("sslrootcert"));
  const sslnegotiation = given("sslnegotiation") === "direct" ? "direct" : "postgres";
  return attemptsFor(mode, given).map((ssl) => ({
    connectionString,
    ssl,
    sslnegotiation: ssl ? sslnegotiation : "postgres",
  }));
}

function defaultMode(host: string, rootCert: string | undefined): string {
  if (rootCert === "system") return "verify-full";
  // TLS protects nothing within one machine, and slows every statement.
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(host) ? "allow" : "prefer";
}

type Given = (name: string) => string | undefined;

function attemptsFor(mode: string, given: Given): (ConnectionOptions | false)[] {
  if (given("sslrootcert") === "system" && mode !== "verify-full") {
    throw badSetting("sslrootcert=system needs sslmode=verify-full.");
  }
  if (mode === "disable") return [false];

  const identity = {
    cert: fileAt("sslcert", given("sslcert")),
    key: fileAt("sslkey", given("sslkey")),
    passphrase: given("sslpassword"),
  };
  const unverified = { ...identity, rejectUnauthorized: false };
  if (mode === "allow") return [false, unverified];
  if (mode === "prefer") return [unverified, false];
  if (mode === "no-verify") return [unverified];

  const ca = authoritiesIn(given("sslrootcert"));
  const byName = { ...identity, ca, rejectUnauthorized: true };
  const byAuthority = { ...byName, checkServerIdentity: () => undefined };
  if (mode === "require") return [ca ? byAuthority : unverified];
  // Anybody can get a certificate from a public authority, so with those the name is checked too.
  if (mode === "verify-ca") return [ca ? byAuthority : byName];
  if (mode === "verify-full") return [byName];
  throw badSetting("sslmode must be disable, allow, prefer, require, verify-ca or verify-full.");
}

/** Undefined stands for the public authorities. */
function authoritiesIn(rootCert: string | undefined): string | undefined {
  if (rootCert === "system") return undefined;
  const usual = join(homedir(), ".postgresql", "root.crt");
  const path = rootCert ?? (existsSync(usual) ? usual : undefined);
  const pem = fileAt("sslrootcert", path);
  if (pem === undefined || pem.includes("CERTIFICATE-----")) return pem;
  throw badSetting(`sslrootcert names ${path}, which holds no certificate in PEM form.`);
}

function fileAt(parameter: string, path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, "utf8");
  } catch {
    throw badSetting(`${parameter} names ${path}, which is missing or cannot be read.`);
  }
}

function badSetting(fault: string): Refused {
  return new Refused(invalid("bad_database_url", `In DATABASE_URL, ${fault}`));
}
