import type { BetaFileMetadata } from "@anthropic-ai/sdk/resources/beta/files";
import { expectedOutputs, fileOutputs, type Outputs } from "../../desk/agent/file-outputs.ts";
import { compareText } from "../../domain/lists.ts";
import { filingsOf } from "../../store/agent/files.ts";
import { troubleIn } from "../client.ts";
import type { Session } from "../session/fold.ts";
import { closingRound } from "../session/pending.ts";
import { latestReceipt } from "../tools/inspection.ts";
import type { Connection } from "./run-context.ts";

const filesMax = 10;
const fileBytesMax = 2 * 1024 * 1024;

/** Fetches a finished write-up's files once, and returns false until all are listed. */
export async function collectOutputs(connection: Connection, session: Session, quietForMs: number) {
  const { services, agent, run } = connection;
  const round = closingRound(session);
  if (!round) return true;
  const filings = await filingsOf(services.db, run);
  if (filings.some(({ evaluationId }) => evaluationId === round.id)) return true;

  const listed = await listOutputs(connection);
  const isComplete = expectedOutputs.every((name) => listed.some((file) => nameOf(file) === name));
  if (!isComplete && quietForMs < agent.pace.listingPatienceMs) return false;

  const files: Outputs["files"] = [];
  for (const file of listed.filter((each) => each.size_bytes <= fileBytesMax).slice(0, filesMax)) {
    const content = await download(connection, file.id);
    if (content) files.push({ id: file.id, name: nameOf(file), content });
  }
  await fileOutputs(services, run, {
    evaluationId: round.id,
    files,
    leftOut: listed.length - files.length,
    expectedReceipt: await latestReceipt(services, run),
  });
  return true;
}

function nameOf({ filename }: BetaFileMetadata): string {
  return filename.replace("/mnt/session/outputs/", "").slice(0, 200);
}

/** Lists the session's latest output of each name, with the expected names first. */
async function listOutputs({ agent, sessionId, signal }: Connection): Promise<BetaFileMetadata[]> {
  // File methods add no beta header by themselves, and without it there is no listing by scope.
  const query = { scope_id: sessionId, betas: ["managed-agents-2026-04-01"] };
  const outputs: BetaFileMetadata[] = [];
  for await (const file of agent.client.beta.files.list(query, { signal })) {
    if (file.scope?.id === sessionId && file.downloadable !== false) outputs.push(file);
  }
  outputs.sort((a, b) => compareText(a.created_at, b.created_at));

  const latest = [...new Map(outputs.map((file) => [nameOf(file), file])).values()];
  const rank = (file: BetaFileMetadata) => [...expectedOutputs, nameOf(file)].indexOf(nameOf(file));
  return latest.sort((a, b) => rank(a) - rank(b));
}

/** Returns null for a file that Anthropic lists but refuses to give. */
async function download({ agent, signal }: Connection, id: string): Promise<Buffer | null> {
  try {
    const response = await agent.client.beta.files.download(id, {}, { signal });
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    const trouble = troubleIn(error, agent.client);
    if (trouble?.isRefusal && trouble.status !== 401) return null;
    throw error;
  }
}
