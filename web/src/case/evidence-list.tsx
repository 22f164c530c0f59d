import { Badge, Group, Text, Timeline } from "@mantine/core";
import { IconFlag } from "@tabler/icons-react";
import type { Schemas } from "../api/client.ts";
import { inViewersZone } from "../ui/format.ts";
import { Quotation } from "../ui/quotation.tsx";
import { Section } from "../ui/section.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { CommentBox } from "./comment-box.tsx";

type Evidence = Schemas["Evidence"];

const trustLevels: Record<Evidence["trust"], { label: string; color: string }> = {
  system: { label: "System", color: "gray" },
  operator: { label: "Operator", color: "brand" },
  carrier_data: { label: "Carrier data", color: "teal" },
  untrusted: { label: "Untrusted text", color: "orange" },
};

export function EvidenceList({ shown }: { shown: Schemas["Case"] }) {
  const { evidence } = shown;
  const newestFirst = evidence.map((item, place) => ({ ...item, place })).toReversed();
  return (
    <Section
      title="Evidence and comments"
      description="Newest first, each with its source and trust."
    >
      {shown.allowed.includes("triage") && <CommentBox caseId={shown.id} />}
      <Timeline mt="xs" bulletSize={10} lineWidth={2}>
        {newestFirst.map(({ place, trust, source, at, text, flagged }) => (
          <Timeline.Item key={place} mt={place === evidence.length - 1 ? 0 : "sm"}>
            <Group gap={6} mb={2} mt={-4}>
              <Badge size="sm" color={trustLevels[trust].color}>
                {trustLevels[trust].label}
              </Badge>
              {flagged && (
                <Badge size="sm" color="red" leftSection={<IconFlag size={11} />}>
                  Reads like an instruction
                </Badge>
              )}
              <Text size="xs" c="dimmed" miw={0}>
                {source} · <Timestamp at={at} />
              </Text>
            </Group>
            {trust === "untrusted" ? (
              <Quotation>{text}</Quotation>
            ) : (
              <Text size="sm" style={{ whiteSpace: "pre-wrap" }}>
                {trust === "system" ? inViewersZone(text) : text}
              </Text>
            )}
          </Timeline.Item>
        ))}
      </Timeline>
    </Section>
  );
}
