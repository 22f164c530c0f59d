import { STATUS_CODES } from "node:http";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { machineFaultIn } from "../domain/machine-fault.ts";
import { type Refusal, Refused } from "../domain/refusal.ts";
import { secondMs } from "../domain/time.ts";
import { formFieldsMax, jsonMegabytesMax, uploadMegabytesMax } from "./bodies.ts";

export const problemType = "application/problem+json";

export const problemDocument = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.string().describe("Stable, for programs."),
    detail: z.string().describe("The cause and the remedy, for people."),
    field: z.string().optional().describe("The field at fault, such as `lines.0.units`."),
  })
  .meta({ id: "Problem", description: "An RFC 9457 problem document." });

type Facts = Omit<z.infer<typeof problemDocument>, "title">;

/** A failure that only HTTP knows, such as 401 or 429. Use cases throw `Refused`. */
export class Problem extends Error {
  readonly facts: Facts;
  /** The wait is sent as `Retry-After`. */
  readonly waitMs: number | undefined;

  constructor(status: number, code: string, detail: string, waitMs?: number) {
    super(detail);
    this.name = "Problem";
    this.facts = { status, code, detail };
    this.waitMs = waitMs;
  }
}

const statusOfRefusal: Record<Refusal["kind"], number> = {
  invalid: 422,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
};

const wrongMediaType = {
  status: 415,
  code: "unsupported_media_type",
  detail: "Send JSON as Content-Type: application/json, and a file as multipart/form-data.",
};

const malformedUpload = {
  status: 400,
  code: "malformed_upload",
  detail: "The upload is cut short, or its Content-Type names no boundary. Send it again.",
};

const frameworkFaults: Record<string, Facts> = {
  FST_ERR_CTP_INVALID_MEDIA_TYPE: wrongMediaType,
  FST_INVALID_MULTIPART_CONTENT_TYPE: wrongMediaType,
  FST_ERR_CTP_INVALID_JSON_BODY: {
    status: 400,
    code: "malformed_json",
    detail: "The body is not valid JSON.",
  },
  FST_ERR_CTP_BODY_TOO_LARGE: {
    status: 413,
    code: "body_too_large",
    detail: `The body is over the limit of ${jsonMegabytesMax} MB.`,
  },
  FST_REQ_FILE_TOO_LARGE: {
    status: 413,
    code: "file_too_large",
    detail: `The file is over the limit of ${uploadMegabytesMax} MB. Split it and send each part.`,
  },
  FST_FILES_LIMIT: { status: 413, code: "too_many_files", detail: "Send one file at a time." },
  FST_FIELDS_LIMIT: {
    status: 413,
    code: "too_many_fields",
    detail: `The form has more than ${formFieldsMax} fields.`,
  },
  FST_ERR_BAD_URL: {
    status: 400,
    code: "malformed_url",
    detail: "The address has a % that starts no valid escape. Write a literal % as %25.",
  },
};

/** Returns null for a fault of ours, whose details go only to the log. */
function factsOf(error: unknown): Facts | null {
  if (error instanceof Problem) return error.facts;
  if (error instanceof Refused) {
    const { kind, code, message, field } = error.refusal;
    return { status: statusOfRefusal[kind], code, detail: message, field };
  }
  if (!(error instanceof Error)) return null;

  // The multipart parser gives its errors no code.
  if (/Boundary not found|end of multipart data/.test(error.message)) return malformedUpload;

  const { code = "", statusCode = 500 } = error as { code?: string; statusCode?: number };
  const unnamed = { status: statusCode, code: "bad_request", detail: error.message };
  return frameworkFaults[code] ?? (statusCode >= 400 && statusCode < 500 ? unnamed : null);
}

function machineFactsOf(error: unknown): Facts | null {
  const fault = machineFaultIn(error);
  if (!fault) return null;
  return {
    status: fault.code === "disk_full" ? 507 : 503,
    code: fault.code,
    detail: fault.message,
  };
}

export function problemText(facts: Facts): string {
  return JSON.stringify({ title: STATUS_CODES[facts.status], ...facts });
}

export function sendProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const known = factsOf(error);
  if (!known) request.log.error({ err: error, req: request }, "unexpected error");
  // A 500 says nothing of the outcome, because the error may have come after a commit.
  const facts = known ??
    machineFactsOf(error) ?? {
      status: 500,
      code: "internal_error",
      detail: `The server met an unexpected error. Its log has the details, under ${request.id}.`,
    };

  if (facts.status === 401) reply.header("www-authenticate", "Bearer");
  if (error instanceof Problem && error.waitMs !== undefined) {
    reply.header("retry-after", Math.ceil(error.waitMs / secondMs));
  }
  reply.code(facts.status).type(problemType).send(problemText(facts));
}
