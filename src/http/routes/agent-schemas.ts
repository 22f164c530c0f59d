import { z } from "zod";
import { intents } from "../../agent/input.ts";
import { callStates } from "../../agent/transcript.ts";
import { availabilities, runActions, runStatuses } from "../../agent/view.ts";
import { receiptChecks, requestKinds } from "../../domain/agent/run.ts";
import { verdicts } from "../../domain/decision/challenge.ts";
import { instant, money, name, omissible, person, prose } from "../schemas/common.ts";

const modelText = z.string().describe("A model's words: advice, and never a fact of the case.");

const runSummary = z
  .object({
    id: z.string(),
    caseId: z.string(),
    model: z.string(),
    budget: money,
    startedBy: person,
    startedAt: instant,
  })
  .meta({ id: "AgentRunSummary" });

export const agentOnCase = z
  .object({
    availability: z.enum(availabilities),
    isScripted: z.boolean().describe("A scripted double is answering, and no model."),
    models: z.array(z.string()).describe("The first is the default."),
    budget: money.nullable().describe("What a new run may spend."),
    runs: z.array(runSummary).describe("Newest first."),
    allowed: z.array(z.enum(["start"])),
  })
  .meta({ id: "AgentOnCase" });

const entryOf = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ id: z.string(), kind: z.literal(kind), ...shape });

const entry = z
  .discriminatedUnion("kind", [
    entryOf("request", { by: z.string().nullable(), text: z.string() }),
    entryOf("advice", {
      from: z.string(),
      to: z.string().nullable(),
      text: modelText,
      verdict: z.enum(verdicts).nullable(),
    }),
    entryOf("call", {
      from: z.string(),
      tool: z.string(),
      input: modelText,
      state: z.enum(callStates),
      ruling: z.string().nullable(),
      result: z.string().nullable().describe("Cut short at 4,000 characters."),
    }),
    entryOf("round", {
      number: z.int(),
      result: z.string().nullable(),
      summary: z.string(),
      explanation: modelText.nullable(),
    }),
    entryOf("notice", { notice: z.string(), isProblem: z.boolean() }),
  ])
  .meta({ id: "AgentEntry" });

const card = z
  .object({
    eventId: z.string(),
    threadId: z.string().nullable().describe("Null for the coordinator's own."),
    from: z.string(),
    kind: z.enum(["recovery", "bash", "write"]),
    proposalId: z.string().nullable().describe("For a recovery: the ordinary approval card."),
    fields: z
      .array(z.object({ name: z.string(), value: modelText }))
      .describe("For bash and write: the whole of the input."),
  })
  .meta({ id: "AgentCard" });

const outputs = z
  .object({
    files: z.array(z.object({ name: modelText, sizeBytes: z.int(), sha256: z.string() })),
    leftOut: z.int().describe("Outputs that were too large or too many to keep."),
    receipt: z.object({ check: z.enum(receiptChecks), message: z.string() }),
  })
  .meta({ id: "AgentOutputs" });

export const agentRun = runSummary
  .extend({
    status: z.enum(runStatuses),
    message: z.string(),
    sessionId: z.string().nullable().describe("Anthropic's id for it."),
    isActive: z.boolean().describe("While this holds, more may happen without anyone's asking."),
    trouble: z.string().nullable().describe("Why the server cannot follow the run just now."),
    cost: money.nullable().describe("At list prices, as Anthropic last reported it."),
    threads: z.array(z.object({ id: z.string(), name: z.string(), status: z.string() })),
    transcript: z.array(entry),
    unsent: z.array(
      z.object({
        id: z.int(),
        kind: z.enum(requestKinds),
        text: z.string().nullable(),
        problem: z.string().nullable().describe("Why it was refused. Null while it waits."),
      }),
    ),
    cards: z.array(card),
    outputs: outputs.nullable(),
    allowed: z.array(z.enum(runActions)),
  })
  .meta({ id: "AgentRun" });

export const runInput = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("message"),
    intent: z.enum(intents).default("say").describe("Only `ask_again` lifts a denial."),
    text: omissible(prose),
  }),
  z.strictObject({ type: z.literal("interrupt") }),
  z.strictObject({
    type: z.literal("decision"),
    eventId: name,
    threadId: name.nullable(),
    decision: z.enum(["approve", "deny"]),
    digest: omissible(name).describe("For a recovery: the digest on the card."),
    reason: omissible(prose),
  }),
]);
