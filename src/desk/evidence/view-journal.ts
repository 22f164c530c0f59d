import type { Evidence } from "../../domain/case/evidence.ts";
import { streams } from "../../domain/journal.ts";
import { found } from "../../domain/refusal.ts";
import { type Actor, may, systemActorId } from "../../domain/roles.ts";
import { type Gap, gapWording } from "../../evidence/gap.ts";
import { fingerprintOf, publicKeyOf } from "../../evidence/log/signing.ts";
import { entryHash } from "../../evidence/log/tree.ts";
import { actorNames } from "../../store/access/users.ts";
import { readWorkspace } from "../../store/desk/workspace.ts";
import { entryAt } from "../../store/evidence/entries.ts";
import { countUnsealed, logSize } from "../../store/evidence/leaves.ts";
import { type JournalFilter, searchJournal, userNames } from "../../store/evidence/search.ts";
import { readStream } from "../../store/journal.ts";
import type { Services } from "../services.ts";
import { allowedAmong } from "../views/allowed.ts";
import { readGaps, resumeRefusal } from "../workspace/pause.ts";
import { notaryOf } from "./log.ts";
import type { KeyIntroduced } from "./seal.ts";

export { gapCauses } from "../../evidence/gap.ts";
export { checkpointSchema } from "../../evidence/log/checkpoint.ts";

export const journalActions = ["reconcile", "resume"] as const;
const systemName = "Exception Commander";

export async function viewJournal(services: Pick<Services, "db" | "notary">, actor: Actor) {
  const notary = notaryOf(services);
  const gaps = await readGaps(services.db);
  const keys = await readStream<KeyIntroduced>(services.db, streams.keys);
  const { sendingPaused } = await readWorkspace(services.db);
  const isBlocked = resumeRefusal(gaps) !== null;

  return {
    sealed: await logSize(services.db),
    waiting: await countUnsealed(services.db),
    checkpoint: await notary.lastCheckpoint(),
    fingerprint: fingerprintOf(publicKeyOf(await notary.signingKey())),
    keys: keys.map(({ at, data }) => ({ fingerprint: data.fingerprint, firstUsedAt: at })),
    gaps: gaps.map(gapView),
    sendingPaused,
    people: [{ id: systemActorId, name: systemName }, ...(await userNames(services.db))],
    allowed: allowedAmong<(typeof journalActions)[number]>({
      reconcile: isBlocked && may(actor.role, "manage"),
      resume: sendingPaused && !isBlocked && may(actor.role, "administer"),
    }),
  };
}

export function gapView(gap: Gap) {
  return { ...gap, explanation: gapWording[gap.cause] };
}

/** Users, invitations and tokens are an admin's to see, here as everywhere. */
function hiddenFrom(actor: Actor): string | undefined {
  return may(actor.role, "administer") ? undefined : streams.access;
}

export interface EntrySearch extends Omit<JournalFilter, "stream" | "exceptStream"> {
  caseId?: string | undefined;
}

export async function listEntries(
  services: Pick<Services, "db">,
  actor: Actor,
  { caseId, ...filter }: EntrySearch,
) {
  const stream = caseId && streams.case(caseId.toUpperCase());
  const page = await searchJournal(services.db, {
    ...filter,
    stream,
    exceptStream: hiddenFrom(actor),
  });
  const actorIds = page.items.map(({ actorId }) => actorId);
  const names = (await actorNames(services.db, actorIds)).set(systemActorId, systemName);

  const items = page.items.map(({ at, evidence, ...row }) => ({
    ...row,
    at: at.toISOString(),
    actorName: names.get(row.actorId) ?? row.actorId,
    caseId: row.stream.startsWith(streams.case(""))
      ? row.stream.replace(streams.case(""), "")
      : null,
    statements: (evidence ?? []).flatMap(ownWords),
  }));
  return { ...page, items };
}

/** Outside text is for the entry's own view, where it is shown as a quotation. */
function ownWords(evidence: Evidence): string[] {
  return evidence.trust === "untrusted" ? [] : [evidence.statement];
}

export async function viewEntry(services: Pick<Services, "db">, actor: Actor, position: number) {
  const placed = await entryAt(services.db, position);
  const visible = placed?.entry.stream === hiddenFrom(actor) ? null : placed;
  const { entry: salted } = found(visible, "entry", String(position));
  const { salt: _, ...entry } = salted;
  return { position, entry, hash: entryHash(salted) };
}
