import type { FastifySchemaCompiler } from "fastify";
import type { z } from "zod";
import { invalid, Refused } from "../domain/refusal.ts";
import { counted } from "../domain/text.ts";

/** Checks a part of a request against its schema, and refuses the first fault in plain words. */
export const validatorCompiler: FastifySchemaCompiler<z.ZodType> =
  ({ schema, httpPart }) =>
  (data) => {
    const result = schema.safeParse(data, { error: plainWords });
    if (result.success) return { value: result.data };

    const { path, message } = firstFault(result.error.issues);
    const field = path.join(".") || undefined;
    const sentence = `${field ?? `The ${httpPart}`} ${message.replace(/\.$/, "")}.`;
    return { error: new Refused(invalid("invalid_request", sentence, field)) };
  };

/** A union's first branch is the value that was meant; the others only allow it to be blank. */
function firstFault([issue]: z.core.$ZodIssue[]): { path: PropertyKey[]; message: string } {
  if (!issue) return { path: [], message: "is not valid" };
  const branch = issue.code === "invalid_union" ? issue.errors[0] : undefined;
  if (!branch) return issue;
  const inner = firstFault(branch);
  return { path: [...issue.path, ...inner.path], message: inner.message };
}

const typeNames: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a JSON object",
  record: "a JSON object",
};

/** Finishes a sentence that starts with the field's name. A schema's own message wins. */
function plainWords(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined || issue.input === null) return "is required";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${typeNames[issue.expected] ?? issue.expected}`;
    case "too_small":
      return bound(
        issue.inclusive === false ? "more than" : "at least",
        issue.minimum,
        issue.origin,
      );
    case "too_big":
      return bound(
        issue.inclusive === false ? "less than" : "at most",
        issue.maximum,
        issue.origin,
      );
    case "invalid_value":
      return oneOf(issue.values);
    case "invalid_union":
      return Array.isArray(issue.options) ? oneOf(issue.options) : "is not valid";
    case "invalid_format":
      return issue.format === "regex"
        ? `must match ${issue.pattern}`
        : `must be a valid ${issue.format}`;
    case "unrecognized_keys":
      return `has no field named ${issue.keys.join(" or ")}`;
    default:
      return "is not valid";
  }
}

function bound(comparison: string, limit: number | bigint, origin: string): string {
  if (origin === "string") return `must have ${comparison} ${counted(Number(limit), "character")}`;
  if (origin === "array") return `must have ${comparison} ${counted(Number(limit), "item")}`;
  return `must be ${comparison} ${limit.toLocaleString("en")}`;
}

function oneOf(values: readonly unknown[]): string {
  const choices = values.map((value) => JSON.stringify(value));
  return `must be ${new Intl.ListFormat("en", { type: "disjunction" }).format(choices)}`;
}
