import { sql } from "kysely";
import { sha256Hex } from "../../src/domain/canonical.ts";
import { bundleOf } from "../../src/evidence/bundle/documents.ts";
import { unzipBundle } from "../../src/evidence/bundle/zip.ts";
import { signCheckpoint } from "../../src/evidence/log/checkpoint.ts";
import { inclusionPath } from "../../src/evidence/log/proofs.ts";
import { newSigningKey } from "../../src/evidence/log/signing.ts";
import { entryHash, Frontier, hashOfSpan } from "../../src/evidence/log/tree.ts";

export const textOf = (files, name) => Buffer.from(files.get(name)).toString();
export const jsonOf = (files, name) => JSON.parse(textOf(files, name));

export const allTextIn = (files) => [...files.keys()].map((name) => textOf(files, name)).join("\n");

export const findingsIn = (report) => report.checks.flatMap(({ findings }) => findings);
export const codesIn = (report) => [...new Set(findingsIn(report).map(({ code }) => code))];

/** Through the API, as a browser would get it. */
export async function download(world, caseId) {
  const url = `${world.url}/api/v1/cases/${caseId}/bundle`;
  const response = await fetch(url, { headers: world.operator.headers });
  if (!response.ok) throw new Error(await response.text());
  return unzipBundle(Buffer.from(await response.arrayBuffer()));
}

export const withText = (files, name, text) => new Map(files).set(name, Buffer.from(text));

export function withJson(files, name, edit) {
  const json = jsonOf(files, name);
  edit(json);
  return withText(files, name, JSON.stringify(json));
}

/** What somebody with no key can do to cover their tracks. */
export function withHashesRedone(files) {
  return withJson(files, "manifest.json", (manifest) => {
    for (const name in manifest.files) manifest.files[name] = sha256Hex(files.get(name));
  });
}

/** The best that somebody with a key of their own can do: a new log, packet and manifest. */
export function forged(files, edit, key = newSigningKey()) {
  const audit = jsonOf(files, "audit.json");
  edit(audit);
  for (const [place, { entry }] of audit.entries.entries()) entry.seq = place + 1;

  const places = audit.entries.map(({ index }) => index).sort((a, b) => a - b);
  for (const [place, proven] of audit.entries.entries()) proven.index = places[place];
  const all = [...audit.context, ...audit.facts, ...audit.entries].sort(
    (a, b) => a.index - b.index,
  );
  const frontier = new Frontier();
  const stored = all.map(({ entry }) => frontier.add(entryHash(entry)));
  for (const [index, proven] of all.entries()) {
    const hash = (span) => hashOfSpan(span, ({ level, last }) => stored[last][level]);
    Object.assign(proven, { index, proof: inclusionPath(index, all.length).map(hash) });
  }
  audit.checkpoint = signCheckpoint(audit.checkpoint.log, frontier, audit.madeAt, key);
  return bundleOf(audit, key, new Map(audit.attachments.map((path) => [path, files.get(path)])));
}

/** As the database's owner, whom no trigger or foreign key stops. */
export function asOwner(db, statements) {
  return db.transaction().execute(async (tx) => {
    await sql`set local session_replication_role = replica`.execute(tx);
    await sql.raw(statements).execute(tx);
  });
}
