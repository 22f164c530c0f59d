import { Anchor, Box, Group, SimpleGrid, Stack, Text, UnstyledButton } from "@mantine/core";
import { IconPaperclip } from "@tabler/icons-react";
import { createContext, type ReactNode, use, useEffect, useRef, useState } from "react";
import classes from "./mail.module.css";
import { passagesOf, type Source } from "./passages.ts";
import type { Reply } from "./queries.ts";

// A message beside the figures that were read from it. Pointing at either lights up the other.

interface Pointed {
  figure: string;
  from: "message" | "figures";
}

const Pointing = createContext({
  sources: [] as Source[],
  pointed: null as Pointed | null,
  point(_at: Pointed | null): void {},
});

const partsOfPrice = ["rate", "minimum", "charge"];

/** The figures of an offer are named "ID cost" and so on, and those of an order's answer "answer cost". */
function sourcesOf({ drafts, answer }: Reply): Source[] {
  return [...drafts, { id: "answer", quoted: answer?.quoted ?? [] }].flatMap(({ id, quoted }) =>
    quoted.map(({ field, text }) => ({
      figure: `${id} ${partsOfPrice.includes(field) ? "cost" : field}`,
      text,
    })),
  );
}

export function SideBySide({ reply, children }: { reply: Reply; children?: ReactNode }) {
  const [pointed, point] = useState<Pointed | null>(null);
  return (
    <Pointing value={{ sources: sourcesOf(reply), pointed, point }}>
      <SimpleGrid cols={{ base: 1, md: children ? 2 : 1 }} spacing="lg">
        <Message reply={reply} />
        {children && (
          <Stack gap="lg" miw={0}>
            {children}
          </Stack>
        )}
      </SimpleGrid>
    </Pointing>
  );
}

function Message({ reply: { id, subject, text, attachments, fileName, via } }: { reply: Reply }) {
  const { pointed } = use(Pointing);
  const frame = useRef<HTMLDivElement>(null);

  // Only the message scrolls. Moving the page would take the figure from under the pointer.
  useEffect(() => {
    const mark = frame.current?.querySelector<HTMLElement>("mark[data-pointed]");
    if (mark && pointed?.from === "figures") frame.current?.scrollTo({ top: mark.offsetTop - 80 });
  }, [pointed]);

  return (
    <Box
      ref={frame}
      role="group"
      aria-label="Their message"
      tabIndex={0}
      className={`${classes.sheet} ${classes.scrolled}`}
    >
      <Stack gap="xs">
        {subject && via !== "link" && (
          <Text size="sm" fw={600} dir="auto">
            {subject}
          </Text>
        )}
        <Words text={text.trimEnd()} />
        {attachments.map((attachment, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a message's attachments never change
          <Box key={place}>
            <Group gap={4} wrap="nowrap" c="dimmed" fz="xs" fw={600} mb={4}>
              <IconPaperclip size={14} /> {attachment.fileName}
            </Group>
            {attachment.problem && (
              <Text size="sm" c="yellow">
                {attachment.problem}
              </Text>
            )}
            <Words text={attachment.text ?? ""} />
          </Box>
        ))}
        {fileName && (
          <Anchor size="xs" underline="always" href={`/api/v1/replies/${id}/file`} download>
            Save the original
          </Anchor>
        )}
      </Stack>
    </Box>
  );
}

function Words({ text }: { text: string }) {
  const { sources, pointed, point } = use(Pointing);
  if (!text) return null;
  return (
    <div className={classes.words} dir="auto">
      {passagesOf(text, sources).map(({ start, text, figures }) =>
        figures[0] ? (
          <Box
            key={start}
            component="mark"
            mod={{ pointed: figures.includes(pointed?.figure ?? "") }}
            onMouseEnter={() => point({ figure: figures[0] ?? "", from: "message" })}
            onMouseLeave={() => point(null)}
          >
            {text}
          </Box>
        ) : (
          text
        ),
      )}
    </div>
  );
}

interface FigureProps {
  figure: string;
  label: string;
  /** It is shown in place of the figure. */
  input?: ReactNode;
  note?: ReactNode;
  children?: ReactNode;
}

export function Figure({ figure, label, input, note, children }: FigureProps) {
  const { sources, pointed, point } = use(Pointing);
  const quoted = sources.filter((source) => source.figure === figure).map(({ text }) => text);
  const pointHere = () => point(quoted.length > 0 ? { figure, from: "figures" } : null);
  if (!input && !children) return null;

  const read =
    quoted.length > 0 ? (
      <UnstyledButton
        className={classes.read}
        aria-description={`${label}, read from: ${quoted.join("; ")}`}
        onClick={pointHere}
      >
        {children}
      </UnstyledButton>
    ) : (
      children
    );
  return (
    <Box
      className={classes.figure}
      mod={{ pointed: pointed?.figure === figure }}
      onMouseEnter={pointHere}
      onFocus={pointHere}
      onMouseLeave={() => point(null)}
      onBlur={() => point(null)}
    >
      <Text size="sm" c="dimmed">
        {label}
      </Text>
      <Box miw={0}>
        {input || read}
        {note && (
          <Text component="div" size="xs" c="dimmed" mt={2}>
            {note}
          </Text>
        )}
      </Box>
    </Box>
  );
}
