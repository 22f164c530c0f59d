import { Anchor, Code, Modal, Stack, Table, Text, VisuallyHidden } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { VersionChanges } from "../policy/versions.tsx";
import { Copyable } from "../ui/copyable.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatCount, inViewersZone } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Timestamp } from "../ui/timestamp.tsx";

type Entry = Schemas["JournalEntrySummary"];

export function EntryTable({ entries }: { entries: Entry[] }) {
  const [opened, setOpened] = useState<Entry | null>(null);
  return (
    <>
      <Table highlightOnHover horizontalSpacing="md" layout="fixed">
        <Table.Thead>
          <Table.Tr>
            <Table.Th w={215} visibleFrom="md">
              When
            </Table.Th>
            <Table.Th>What happened</Table.Th>
            <Table.Th w={84}>
              <VisuallyHidden>Details</VisuallyHidden>
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {entries.map((entry) => (
            <Row key={entry.position} entry={entry} onOpen={() => setOpened(entry)} />
          ))}
        </Table.Tbody>
      </Table>
      {opened && <EntryModal entry={opened} onClose={() => setOpened(null)} />}
    </>
  );
}

function Row({ entry, onOpen }: { entry: Entry; onOpen(): void }) {
  const { at, actorId, actorName, caseId, sentence, note } = entry;
  const isUnnamed = actorId !== "system" && !sentence.includes(actorName);
  return (
    <Table.Tr style={{ verticalAlign: "top" }}>
      <Table.Td visibleFrom="md">
        <Timestamp at={at} />
      </Table.Td>
      <Table.Td style={{ overflowWrap: "anywhere" }}>
        <Text size="xs" c="dimmed" hiddenFrom="md">
          <Timestamp at={at} />
        </Text>
        {inViewersZone(sentence)}{" "}
        {caseId && (
          <TextLink
            to="/cases/$id"
            params={{ id: caseId }}
            fz="xs"
            underline="always"
            style={{ whiteSpace: "nowrap" }}
          >
            {caseId}
          </TextLink>
        )}
        <Text size="xs" c="dimmed" lineClamp={2}>
          {isUnnamed && `After a change by ${actorName}. `}
          {note && inViewersZone(note)}
          <PolicyChanges entry={entry} />
        </Text>
      </Table.Td>
      <Table.Td>
        <Anchor component="button" inherit onClick={onOpen}>
          Details
        </Anchor>
      </Table.Td>
    </Table.Tr>
  );
}

/** The policy's stream has one entry for each version. */
function PolicyChanges({ entry: { type, seq } }: { entry: Entry }) {
  return type === "policy.enacted" && <VersionChanges version={seq} />;
}

function EntryModal({ entry, onClose }: { entry: Entry; onClose(): void }) {
  const { position, stream, seq, leaf } = entry;
  const whole = useQuery({
    queryKey: ["journal", "entry", position],
    queryFn: () =>
      answerOf(api.GET("/api/v1/journal/entries/{position}", { params: { path: { position } } })),
  });

  return (
    <Modal opened title="Details" size="xl" onClose={onClose}>
      <Loaded query={whole}>
        {(shown) => (
          <Stack>
            <Text fw={600}>{inViewersZone(entry.sentence)}</Text>
            {entry.statements.length > 0 && (
              <Text size="sm">{inViewersZone(entry.statements.join(" "))}</Text>
            )}
            <Text size="sm">
              <PolicyChanges entry={entry} />
            </Text>
            <Facts>
              <Fact label="Entry">{`${seq} of ${stream}`}</Fact>
              <Fact label="Signed as">
                {leaf === null ? "Not signed yet" : `Number ${formatCount(leaf)}`}
              </Fact>
              <Fact label="Fingerprint">
                <Copyable>{shown.hash}</Copyable>
              </Fact>
            </Facts>
            <Code block style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
              {JSON.stringify(shown.entry, null, 2)}
            </Code>
          </Stack>
        )}
      </Loaded>
    </Modal>
  );
}
