import type { Filing, Run } from "../../domain/agent/run.ts";
import { isSame, sha256Hex } from "../../domain/canonical.ts";
import { statedEvidence } from "../../domain/case/evidence.ts";
import { systemActorId } from "../../domain/roles.ts";
import { counted, untrusted } from "../../domain/text.ts";
import { filingsOf, saveContent } from "../../store/agent/files.ts";
import { commit } from "../commit.ts";
import { withShipment } from "../context.ts";
import type { CaseServices } from "../services.ts";

const receiptFileName = "receipt.json";
export const expectedOutputs = ["recovery-packet.md", "audit.json", receiptFileName];

export const receiptWording: Record<Filing["receipt"], string> = {
  matches: "The agent's receipt is the same as ours.",
  differs: "The agent's receipt differs from ours. Ours, on the booking, is the one that counts.",
  missing: "The agent wrote no receipt to compare with ours.",
};

export interface Outputs {
  evaluationId: string;
  files: { id: string; name: string; content: Buffer }[];
  leftOut: number;
  /** What the agent's `receipt.json` must hold. */
  expectedReceipt: object | null;
}

/** Stores a write-up's files and journals their hashes, as proof of what the agent said. */
export function fileOutputs(
  services: CaseServices,
  run: Run,
  { evaluationId, files, leftOut, expectedReceipt }: Outputs,
) {
  return withShipment(services, { kind: "case", id: run.caseId }, async (locked) => {
    const earlier = await filingsOf(locked.db, run);
    if (earlier.some((filing) => filing.evaluationId === evaluationId)) return;

    const kept: Filing["files"] = [];
    for (const { id, name, content } of files) {
      const sha256 = sha256Hex(content);
      await saveContent(locked.db, run.id, sha256, content);
      kept.push({ id, name: untrusted(name), sizeBytes: content.length, sha256 });
    }
    const theirs = files.find(({ name }) => name === receiptFileName)?.content;
    const receipt = compared(theirs, expectedReceipt);

    const filing = { evaluationId, files: kept, leftOut, receipt };
    const statement = `Kept ${counted(kept.length, "file")} from the agent. ${receiptWording[receipt]}`;
    await commit(locked, systemActorId, [
      {
        type: "agent.filed",
        agent: { runId: run.id, caseId: run.caseId, filing },
        evidence: [statedEvidence("system", "agent", statement)],
      },
    ]);
  });
}

function compared(theirs: Buffer | undefined, ours: object | null): Filing["receipt"] {
  if (!theirs) return "missing";
  try {
    return isSame(JSON.parse(new TextDecoder().decode(theirs)), ours) ? "matches" : "differs";
  } catch {
    return "differs";
  }
}
