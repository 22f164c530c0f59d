import { sha256Hex } from "../../domain/canonical.ts";
import { idWithin } from "../../domain/case/ids.ts";
import { type Attachment, fileRefusal, roomRefusal } from "../../domain/decision/attachment.ts";
import { found, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import { attachmentsOn, fileWithHash, keepFile } from "../../store/attachments/attachments.ts";
import { commit } from "../commit.ts";
import { withShipment } from "../context.ts";
import type { Services } from "../services.ts";
import { enteredBy } from "../testimony.ts";

/** Keeps a file with a quote. Attaching the same bytes again changes nothing. */
export async function attachToQuote(
  services: Services,
  actor: Actor,
  { caseId, optionId }: Pick<Attachment, "caseId" | "optionId">,
  { fileName, bytes }: { fileName: string; bytes: Buffer },
): Promise<Attachment> {
  refuseIf(permissionRefusal(actor, "contribute") ?? fileRefusal(fileName, bytes.length));
  const sha256 = sha256Hex(bytes);

  return withShipment(services, { kind: "case", id: caseId }, async (locked) => {
    const option = locked.record.options.find((each) => each.id === optionId);
    found(option?.caseId === caseId ? option : null, "option", optionId);

    const onCase = await attachmentsOn(locked.db, caseId);
    const onOption = onCase.filter((each) => each.optionId === optionId);
    const same = onOption.find((each) => each.sha256 === sha256);
    if (same) return same;
    refuseIf(roomRefusal(onOption));

    const id = idWithin(caseId, "ATT", onCase.length + 1);
    const attachment = { id, caseId, optionId, fileName, sizeBytes: bytes.length, sha256 };
    const evidence = [enteredBy(actor, `Attached a file to ${optionId}, as ${id}.`)];
    await keepFile(locked.db, bytes);
    await commit(locked, actor.id, [{ type: "option.attached", attachment, evidence }]);
    return attachment;
  });
}

export async function readAttachment(services: Services, caseId: string, id: string) {
  const listed = (await attachmentsOn(services.db, caseId)).find((each) => each.id === id);
  const attachment = found(listed, "attachment", id);
  const bytes = await fileWithHash(services.db, attachment.sha256);
  return { attachment, bytes: found(bytes, "file", `with the hash that was journaled for ${id}`) };
}
