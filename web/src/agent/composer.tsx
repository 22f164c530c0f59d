import { Button, Group, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useAction } from "../api/use-action.ts";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { type Run, type RunInput, sendTo } from "./queries.ts";

export function Composer({ run: { id, allowed } }: { run: Run }) {
  const [text, setText] = useInputState("");
  const say = useAction(() => sendTo(id, { type: "message", intent: "say", text }), {
    onDone: () => setText(""),
  });
  const ask = useAction((input: RunInput) => sendTo(id, input), { toastRefusal: true });
  if (!allowed.includes("message")) return null;

  return (
    <Stack gap="xs" className="not-printed">
      <ProblemAlert error={say.error} />
      <Group gap="xs">
        <Group
          component="form"
          gap="xs"
          wrap="nowrap"
          flex="1 1 280px"
          onSubmit={(event) => {
            event.preventDefault();
            say.mutate();
          }}
        >
          <TextInput
            aria-label="Message to the agent"
            placeholder="Ask about this case"
            flex={1}
            value={text}
            onChange={setText}
          />
          <Button type="submit" variant="default" disabled={!text.trim()} loading={say.isPending}>
            Send
          </Button>
        </Group>
        {allowed.includes("write_up") && (
          <Button
            variant="default"
            disabled={ask.isPending}
            onClick={() => ask.mutate({ type: "message", intent: "write_up" })}
          >
            Write it up
          </Button>
        )}
        {allowed.includes("ask_again") && (
          <Button
            disabled={ask.isPending}
            onClick={() => ask.mutate({ type: "message", intent: "ask_again" })}
          >
            Let it ask again
          </Button>
        )}
        {allowed.includes("interrupt") && (
          <Button
            variant="default"
            disabled={ask.isPending}
            onClick={() => ask.mutate({ type: "interrupt" })}
          >
            Stop
          </Button>
        )}
      </Group>
    </Stack>
  );
}
