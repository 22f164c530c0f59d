import type { EventOf } from "../../src/agent/session/events.ts";
import { type Inspection, type Intelligence, priced } from "./facts.ts";
import type { Stage } from "./stage.ts";

interface CaseRecord extends Intelligence, Inspection {
  policy: object;
  cards: {
    id: string;
    status: string;
    decided: { by: string } | null;
    verdicts?: { by: string; verdict: string }[];
  }[];
  receipt: object | null;
  onDenial: string;
  onLostReply: string;
}

const outputs = "/mnt/session/outputs";
const packet = "recovery-packet.md";
const manifest = {
  [packet]: "this account",
  "audit.json": "the same facts, for programs",
  "receipt.json": "the receipt, as the desk holds it",
};

export async function readRecord(stage: Stage, instructions: string): Promise<CaseRecord> {
  const file_path = /\/mnt\/session\/uploads\/[\w.-]+json/.exec(instructions)?.[0];
  return JSON.parse((await stage.call("read", { file_path })).text);
}

/** The first draft leaves out the quote's expiry, so that the grader has something to find. */
export async function writeUp(
  stage: Stage,
  outcome: EventOf<"user.define_outcome">,
): Promise<void> {
  const record = await readRecord(stage, outcome.description);
  const write = (name: string, content: string) =>
    stage.call("write", { file_path: `${outputs}/${name}`, content });
  const { policy, options, cards, bookings, receipt } = record;
  const audit = {
    case: record.case,
    policy,
    options: options.listed,
    cards,
    bookings,
    files: Object.keys(manifest),
  };

  await write(packet, packetOf(record, { statesExpiry: false }));
  await write("audit.json", JSON.stringify(audit, null, 2));
  await write("receipt.json", JSON.stringify(receipt, null, 2));

  const rubric = outcome.rubric.type === "text" ? outcome.rubric.content : "";
  const rounds = outcome.max_iterations ?? 3;
  for (let iteration = 0; iteration < rounds; iteration += 1) {
    const { result } = await stage.grade(outcome.outcome_id, iteration, async (grader) => {
      if (iteration === 0) await grader.call("bash", { command: `sha256sum ${outputs}/*` });
      const gaps = await gapsIn(grader, rubric);
      if (gaps.length === 0)
        return { result: "satisfied", explanation: "The files agree with the record." };
      const result = iteration + 1 < rounds ? "needs_revision" : "max_iterations_reached";
      return { result, explanation: gaps.join(" ") };
    });
    if (result !== "needs_revision") return;
    await write(packet, packetOf(record, { statesExpiry: true }));
  }
}

/** It reads what was really written, so a write that a person denied is found missing. */
async function gapsIn(grader: Stage, rubric: string): Promise<string[]> {
  const { bookings } = await readRecord(grader, rubric);
  const gaps: string[] = [];
  for (const name of Object.keys(manifest)) {
    const { text, isError } = await grader.call("read", { file_path: `${outputs}/${name}` });
    if (isError) gaps.push(`${name} is missing.`);
    else if (
      name === packet &&
      bookings.some(({ quoteExpiresAt }) => !text.includes(quoteExpiresAt))
    ) {
      gaps.push("The packet does not say when the quote expires.");
    }
  }
  return gaps;
}

function packetOf(record: CaseRecord, { statesExpiry }: { statesExpiry: boolean }): string {
  const { id, status, version } = record.case;
  const section = (title: string, items: string[]) =>
    `## ${title}\n\n${items.map((item) => `- ${item}`).join("\n")}\n`;

  const options = record.options.listed.map(
    ({ id, cost, score }) => `${id}: ${priced(cost)}, score ${score}.`,
  );
  const cards = record.cards.map(({ id, status, decided, verdicts = [] }) => {
    const said = verdicts.map(({ by, verdict }) => `${verdict} from the ${by}`).join(", ");
    return `${id}: ${status}${decided ? ` by ${decided.by}` : ""}, after ${said}.`;
  });
  const bookings = record.bookings.flatMap(({ id, status, idempotencyKey, quoteExpiresAt }) => [
    `${id} is ${status}, under ${idempotencyKey}.`,
    ...(statesExpiry ? [`Its quote expires at ${quoteExpiresAt}.`] : []),
  ]);

  return [
    `# ${id}\n\nWritten by a script. The case is ${status}, at version ${version}.\n`,
    section("Options", options),
    section("Decisions", cards),
    section("Bookings", bookings),
    section("On failure", [record.onDenial, record.onLostReply]),
    section(
      "Limits of the guarantee",
      record.bookings.flatMap(({ guarantee }) => guarantee),
    ),
    section(
      "Files",
      Object.entries(manifest).map(([name, purpose]) => `${name}: ${purpose}.`),
    ),
  ].join("\n");
}
