import { Button, Group, Textarea } from "@mantine/core";
import { getHotkeyHandler, useInputState } from "@mantine/hooks";
import { answerOf, api, byId } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";

export function CommentBox({ caseId }: { caseId: string }) {
  const [text, setText] = useInputState("");
  const add = useAction(
    () => answerOf(api.POST("/api/v1/cases/{id}/comments", { ...byId(caseId), body: { text } })),
    { onDone: () => setText("") },
  );
  const submit = () => text.trim() && !add.isPending && add.mutate();

  return (
    <Group gap="xs" align="flex-start" wrap="nowrap" mb="md" className="not-printed">
      <Textarea
        aria-label="Comment"
        aria-keyshortcuts="c"
        placeholder="Add a comment. It stays on the record."
        autosize
        flex={1}
        value={text}
        error={add.error?.message}
        onChange={setText}
        onKeyDown={getHotkeyHandler([["mod+Enter", submit]])}
      />
      <Button variant="default" loading={add.isPending} onClick={submit}>
        Post
      </Button>
    </Group>
  );
}
