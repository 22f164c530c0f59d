import { z } from "zod";
import type { NoReplyCause } from "../domain/booking/connector.ts";
import type { Money } from "../domain/money.ts";
import { isStorable, untrusted } from "../domain/text.ts";
import type { Exchange } from "./exchange.ts";

// What the readers of every carrier's replies have in common.

export type Response = Extract<Exchange, { kind: "response" }>;
type NoResponse = Exclude<Exchange, Response>;

export const reference = z.string().trim().min(1).max(200).refine(isStorable);

export function orNull<Schema extends z.ZodType>(schema: Schema) {
  return schema.nullish().transform((value) => value ?? null);
}

/** Carriers write null for what they leave unsaid. */
export function optional<Schema extends z.ZodType>(schema: Schema) {
  return schema.nullish().transform((value) => value ?? undefined);
}

/** A transform that makes its input unreadable by returning null. */
export function strictly<Input, Output>(convert: (input: Input) => Output | null) {
  return (input: Input, context: z.RefinementCtx): Output => {
    const output = convert(input);
    if (output === null) context.issues.push({ code: "custom", input });
    return output ?? z.NEVER;
  };
}

/** Adds up the amounts that are in this currency. */
export function totalIn(currency: string, amounts: Money[]): Money {
  const counted = amounts.filter((amount) => amount.currency === currency);
  return { minor: counted.reduce((total, { minor }) => total + minor, 0), currency };
}

export function read<Value>(body: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}

/** One bad entry does not sink its list. */
export function readEach<Value>(entries: unknown[], schema: z.ZodType<Value>) {
  const values = entries.flatMap((entry) => schema.safeParse(entry).data ?? []);
  return { values, unreadable: entries.length - values.length };
}

export function unknown(cause: NoReplyCause) {
  return { kind: "unknown", cause } as const;
}

export function noAnswer(cause: NoReplyCause | "unreachable") {
  return { kind: "no_answer", cause } as const;
}

export function replyToSilence(exchange: NoResponse) {
  return exchange.kind === "silence" ? unknown(exchange.cause) : ({ kind: "not_sent" } as const);
}

export function answerToSilence(exchange: NoResponse) {
  return noAnswer(exchange.kind === "silence" ? exchange.cause : "unreachable");
}

export function answerToStatus(status: number) {
  const cause = status === 401 ? "unauthorized" : "unexpected_status";
  return { kind: "no_answer", cause } as const;
}

const reasonLengthMax = 500;

/** A 401 means that the request was not applied (RFC 9110), from a gateway as from the carrier. */
export function unauthorized(said: string) {
  const words = said.trim().slice(0, reasonLengthMax).toWellFormed();
  const reason = words ? untrusted(words) : null;
  return { kind: "declined", reason, isUnauthorized: true } as const;
}
