import { createHash } from "node:crypto";
import type { FastifyContextConfig, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { type Answer, KeyedRequest, keyLifeDays, type NoAnswer } from "../access/keyed-request.ts";
import type { Access } from "../access/open.ts";
import { sessionIn } from "../access/sessions.ts";
import { found } from "../domain/refusal.ts";
import { bearerToken } from "./guard.ts";
import { Problem, problemText, problemType } from "./problems.ts";
import type { Api } from "./routes.ts";
import { readForm } from "./uploads.ts";

const keySchema = z.string().min(1).max(255);

export const keyHeader = z.object({
  "Idempotency-Key": keySchema
    .optional()
    .describe(
      `Any text of yours, such as a UUID. For ${keyLifeDays} days, the same request with the same ` +
        "key does nothing more and gets the first answer again. Another request with it is refused.",
    ),
});

/** A key belongs to a caller, so a public route takes none. Those are safe to repeat as they are. */
export function takesKey(method: string | string[], config: FastifyContextConfig = {}): boolean {
  return method === "POST" && config.permission !== "public" && !config.answersWithStream;
}

const refusals: Record<NoAnswer, Problem> = {
  other_request: new Problem(
    422,
    "idempotency_key_reused",
    "This Idempotency-Key was used for another request, and this one was not carried out. " +
      "Give each new request a key of its own.",
  ),
  other_credential: new Problem(
    409,
    "already_carried_out",
    "A request with this Idempotency-Key was carried out under another of your tokens or " +
      "sessions, and only that one gets its answer. Nothing was done a second time.",
  ),
  unanswered: new Problem(
    409,
    "already_carried_out",
    "This was sent before and saved, at least in part, but its answer is not here. Nothing was " +
      "done a second time. Look at what was saved before you enter it anew.",
  ),
};

/** Gives `Idempotency-Key` to every POST that is added after this. */
export function honourIdempotencyKeys(server: Api, access: Access): void {
  const keyed = new WeakMap<FastifyRequest, KeyedRequest>();

  // This hook runs before validation, which turns a body into the domain's values.
  server.addHook("preValidation", async (request) => {
    const { headers, method, routeOptions, actor } = request;
    const sent = headers["idempotency-key"];
    if (sent === undefined || !actor || !takesKey(method, routeOptions.config)) return;

    const { data: key } = keySchema.safeParse(sent);
    if (!key) {
      throw new Problem(422, "bad_idempotency_key", "An Idempotency-Key has 1 to 255 characters.");
    }
    const credential = bearerToken(request) ?? sessionIn(access, headers.cookie ?? "");
    const content = await contentOf(request);
    const caller = { actorId: actor.id, credential: found(credential, "session", actor.id) };
    keyed.set(request, new KeyedRequest(access.db, { ...caller, key, content }));
  });

  server.addHook("onRoute", (route) => {
    if (!takesKey(route.method, route.config)) return;
    const { handler } = route;
    route.handler = async function (request, reply) {
      const attempt = keyed.get(request);
      const carryOut = () => handler.call(this, request, reply);
      if (!attempt) return carryOut();

      const earlier = await attempt.earlier();
      if (!earlier) return attempt.run(carryOut);
      keyed.delete(request);
      return reply.send(answerAgain(reply, earlier));
    };
  });

  server.addHook("onSend", (request, reply, payload, done) => {
    const attempt = keyed.get(request);
    if (!attempt) return done(null, payload);
    keyed.delete(request);
    finishAttempt(attempt, reply, payload).then(
      (body) => done(null, body),
      (err) => {
        // The work is done, so its caller must still hear of it.
        request.log.error({ err }, "The answer to a request could not be kept for a repeat.");
        done(null, payload);
      },
    );
  });
}

/** Stores this answer or, if a repeat of the request finished first, gives that one's answer. */
async function finishAttempt(attempt: KeyedRequest, reply: FastifyReply, payload: unknown) {
  const { hasWritten } = attempt.end();
  const { statusCode: status } = reply;
  // A request that failed and changed nothing leaves its key free for another try.
  if (hasWritten || status < 300) {
    const type = reply.getHeader("content-type")?.toString() ?? null;
    const answer = { status, type, body: typeof payload === "string" ? payload : "" };
    const isFault = status >= 500;
    if (await attempt.keep(isFault ? answerFor("unanswered") : answer)) return payload;
  }
  const earlier = await attempt.earlier();
  return earlier ? answerAgain(reply, earlier) : payload;
}

function answerFor(noAnswer: NoAnswer): Answer {
  const { facts } = refusals[noAnswer];
  return { status: facts.status, type: problemType, body: problemText(facts) };
}

function answerAgain(reply: FastifyReply, earlier: Answer | NoAnswer): string {
  const isReplay = typeof earlier !== "string";
  const { status, type, body } = isReplay ? earlier : answerFor(earlier);
  reply.code(status);
  if (type) reply.type(type);
  if (isReplay) reply.header("idempotent-replayed", "true");
  return body;
}

/** A repeat has the same content, whatever the order of its fields or its form's boundary. */
async function contentOf(request: FastifyRequest): Promise<string> {
  if (!request.isMultipart()) return JSON.stringify([request.url, request.body], keysInOrder);
  const { form, file } = await readForm(request);
  const digest = file && createHash("sha256").update(file.bytes).digest("hex");
  return JSON.stringify([request.url, form, file?.fileName, digest], keysInOrder);
}

function keysInOrder(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
