import { found, invalid, Refused, refuseIf } from "../domain/refusal.ts";
import { type Actor, may, systemActorId } from "../domain/roles.ts";
import {
  type ApiToken,
  findLiveToken,
  findTokenHolder,
  insertToken,
  integrationTokensMadeBy,
  liveTokensOf,
  markTokenRevoked,
  pageOfLiveTokens,
  setTokenMaker,
} from "../store/access/tokens.ts";
import { type Caller, findUser } from "../store/access/users.ts";
import type { Page, PageRequest } from "../store/page.ts";
import { type AccessStore, type Author, type Change, changeAccess } from "./change.ts";
import { disabledRefusal, tokenGrantRefusal } from "./rules.ts";
import { hashOf, newId, newSecret } from "./secrets.ts";

export interface IssuedToken extends ApiToken {
  /** The secret goes after `Bearer`, and is shown only once. */
  secret: string;
}

export function createToken(
  store: AccessStore,
  by: Author,
  { userId, name }: { userId: string; name: string },
): Promise<IssuedToken> {
  return changeAccess(store, by, async ({ tx, author, authorId, record }) => {
    const holder = found(await findUser(tx, userId), "user", userId);
    if (author !== systemActorId) refuseIf(tokenGrantRefusal(author, holder));
    refuseIf(disabledRefusal(holder));

    // The prefix lets a secret scanner, or a person, tell what has leaked.
    const secret = `scx_${newSecret()}`;
    const wanted = { id: newId("tok"), userId, name, createdBy: authorId };
    const token = await insertToken(tx, wanted, hashOf(secret));
    await record("token.created", tokenOnRecord(token));
    return { ...token, secret };
  });
}

/** An admin sees and revokes anybody's tokens. To others, only their own exist. */
function ownerInView(actor: Actor): string | null {
  return may(actor.role, "administer") ? null : actor.id;
}

export function listTokens(
  { db }: AccessStore,
  actor: Actor,
  request: PageRequest,
): Promise<Page<ApiToken>> {
  return pageOfLiveTokens(db, ownerInView(actor), request);
}

export function revokeToken(store: AccessStore, by: Author, id: string): Promise<void> {
  return changeAccess(store, by, async (change) => {
    const owner = change.author === systemActorId ? null : ownerInView(change.author);
    const token = await findLiveToken(change.tx, id);
    const inView = owner === null || owner === token?.userId;
    await revoke(change, found(inView ? token : null, "token", id));
  });
}

export async function revokeTokensOf(change: Change, userId: string): Promise<void> {
  for (const token of await liveTokensOf(change.tx, userId)) await revoke(change, token);
}

export function listIntegrationTokens({ db }: AccessStore, makerId: string): Promise<ApiToken[]> {
  return integrationTokensMadeBy(db, makerId);
}

export interface LeaversTokens {
  tokensEnded: ApiToken[];
  tokensHandedOver: ApiToken[];
}

/** A leaver has seen these secrets, so each ends unless the admin who removes them takes it on. */
export async function settleIntegrationTokens(
  change: Change,
  leaverId: string,
  handOver: string[],
): Promise<LeaversTokens> {
  const made = await integrationTokensMadeBy(change.tx, leaverId);
  const takeable = change.authorId === leaverId ? [] : made.map(({ id }) => id);
  const stray = handOver.find((id) => !takeable.includes(id));
  if (stray) {
    const message = `${stray} is not an integration token that you can take over from this person.`;
    throw new Refused(invalid("token_not_theirs", message, "handOver"));
  }

  const tokensEnded = made.filter(({ id }) => !handOver.includes(id));
  for (const token of tokensEnded) await revoke(change, token);

  const tokensHandedOver = made
    .filter(({ id }) => handOver.includes(id))
    .map((token) => ({ ...token, createdBy: change.authorId }));
  for (const token of tokensHandedOver) {
    await setTokenMaker(change.tx, token.id, change.authorId);
    await change.record("token.handed_over", { ...tokenOnRecord(token), from: leaverId });
  }
  return { tokensEnded, tokensHandedOver };
}

export async function revoke(change: Change, token: ApiToken): Promise<void> {
  await markTokenRevoked(change.tx, token.id);
  await change.record("token.revoked", tokenOnRecord(token));
}

function tokenOnRecord({ id, userId, name }: ApiToken) {
  return { token: { id, userId, name } };
}

export function callerOfToken({ db }: AccessStore, secret: string): Promise<Caller | null> {
  return findTokenHolder(db, hashOf(secret));
}
