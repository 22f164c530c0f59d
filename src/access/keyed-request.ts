import { createHmac, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { secondMs } from "../domain/time.ts";
import type { Database } from "../store/database.ts";
import { type Claim, findKey, keepAnswer, underClaim } from "../store/idempotency.ts";
import { decrypt, encrypt, hashOf } from "./secrets.ts";

export { keyLifeDays } from "../store/idempotency.ts";

const patienceMs = 10 * secondMs;
const lookEveryMs = 50;

export interface Answer {
  status: number;
  type: string | null;
  body: string;
}

/** The reasons why the first answer to a key cannot be given again. */
export type NoAnswer = "other_request" | "other_credential" | "unanswered";

interface Sent {
  actorId: string;
  /** The credential is the token or session cookie that the request came with. */
  credential: string;
  key: string;
  /** The content is everything that tells this request from another. */
  content: string;
}

/**
 * A request with an idempotency key. Its content may hold a password and its answer a token, so
 * both are kept under a secret made of the key and the caller's credential, which is not stored.
 */
export class KeyedRequest {
  readonly #db: Database;
  readonly #claim: Claim;
  readonly #cipherKey: Buffer;

  constructor(db: Database, { actorId, credential, key, content }: Sent) {
    const derive = (...parts: string[]) =>
      createHmac("sha256", credential)
        .update(JSON.stringify([key, ...parts]))
        .digest();
    this.#db = db;
    this.#cipherKey = derive("answer");
    this.#claim = {
      keyHash: hashOf(`${actorId} ${key}`),
      attempt: randomUUID(),
      credentialHash: derive("credential").toString("hex"),
      requestHash: derive("request", content).toString("hex"),
      isSettled: false,
    };
  }

  /** Nothing that `work` changes is committed if another attempt has the key. */
  run<Result>(work: () => Result): Result {
    return underClaim(this.#claim, work);
  }

  /** Says that the work is over, and whether it changed anything. */
  end(): { hasWritten: boolean } {
    const hasWritten = this.#claim.isSettled;
    this.#claim.isSettled = true;
    return { hasWritten };
  }

  /** Stores the answer, and returns false if another attempt has the key. */
  keep(answer: Answer): Promise<boolean> {
    return keepAnswer(this.#db, this.#claim, encrypt(this.#cipherKey, JSON.stringify(answer)));
  }

  /** Finds the answer of another attempt with this key, and waits if that is still at work. */
  async earlier(): Promise<Answer | NoAnswer | null> {
    const giveUpAt = performance.now() + patienceMs;
    for (;;) {
      const kept = await findKey(this.#db, this.#claim.keyHash);
      if (!kept || kept.attempt === this.#claim.attempt) return null;
      if (kept.credentialHash !== this.#claim.credentialHash) return "other_credential";
      if (kept.requestHash !== this.#claim.requestHash) return "other_request";
      if (kept.answer) return JSON.parse(decrypt(this.#cipherKey, Buffer.from(kept.answer)));
      if (!kept.isRecent || performance.now() > giveUpAt) return "unanswered";
      await sleep(lookEveryMs);
    }
  }
}
