import { Anchor, Button, FileButton } from "@mantine/core";
import { IconPaperclip } from "@tabler/icons-react";
import { useRef } from "react";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { Fact } from "../ui/facts.tsx";

/** A hint for the file picker. The server decides. */
export const attachable = ".pdf,.eml,.msg,.txt,.png,.jpg,.jpeg,.xlsx";

export function attach(id: string, optionId: string, file: File) {
  const form = new FormData();
  form.set("file", file);
  return answerOf(
    api.POST("/api/v1/cases/{id}/options/{optionId}/attachments", {
      params: { path: { id, optionId } },
      // The generated types take a file for text. The form is what is sent.
      body: { file: file.name },
      bodySerializer: () => form,
    }),
  );
}

export function AttachButton({ caseId, optionId }: { caseId: string; optionId: string }) {
  const upload = useAction((file: File) => attach(caseId, optionId, file), { toastRefusal: true });
  const reset = useRef<() => void>(null);

  function send(file: File | null) {
    if (file) upload.mutate(file);
    // Or choosing the same file again would do nothing.
    reset.current?.();
  }

  return (
    <FileButton accept={attachable} resetRef={reset} onChange={send}>
      {(props) => (
        <Button
          {...props}
          variant="subtle"
          size="compact-xs"
          loading={upload.isPending}
          leftSection={<IconPaperclip size={13} />}
        >
          Attach a file
        </Button>
      )}
    </FileButton>
  );
}

export function AttachedFact({ attachments }: { attachments: Schemas["Attachment"][] }) {
  if (attachments.length === 0) return null;
  return (
    <Fact label="Attached">
      {attachments.map(({ id, caseId, fileName, sha256 }) => (
        <Anchor
          key={id}
          href={`/api/v1/cases/${caseId}/attachments/${id}`}
          download
          title={`${id}, SHA-256 ${sha256}`}
          display="block"
          inherit
        >
          {fileName}
        </Anchor>
      ))}
    </Fact>
  );
}
