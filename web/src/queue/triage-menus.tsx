import { Button, Menu } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useAwayNote } from "../access/absence.tsx";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useMe, useWorkspace } from "../api/queries.ts";
import { useBulk } from "./use-bulk.ts";

interface TriageProps {
  cases: Pick<Schemas["QueueRow"], "id" | "snoozedUntil">[];
  onDone?(): void;
}

export function useOwners(): Schemas["Person"][] {
  const { data } = useQuery({
    queryKey: ["owners"],
    queryFn: () => answerOf(api.GET("/api/v1/owners")),
    staleTime: 60_000,
  });
  return data?.items ?? [];
}

const idsOf = (cases: TriageProps["cases"]) => cases.map(({ id }) => ({ id }));

export function AssignMenu({ cases, onDone }: TriageProps) {
  const me = useMe();
  const assign = useBulk(
    (ownerId: string | null) =>
      answerOf(api.POST("/api/v1/cases/assignments", { body: { cases: idsOf(cases), ownerId } })),
    { did: "Set the owner of", onDone },
  );

  return (
    <Choices label="Assign" shortcut="o" isPending={assign.isPending}>
      <Menu.Item onClick={() => assign.mutate(me.id)}>To me</Menu.Item>
      <Colleagues onChoose={assign.mutate} />
      <Menu.Item onClick={() => assign.mutate(null)}>To nobody</Menu.Item>
    </Choices>
  );
}

function Colleagues({ onChoose }: { onChoose(id: string): void }) {
  const [me, awayNote] = [useMe(), useAwayNote()];
  return useOwners()
    .filter(({ id }) => id !== me.id)
    .map(({ id, name }) => (
      <Menu.Item key={id} onClick={() => onChoose(id)}>
        {[name, awayNote(id)].filter(Boolean).join(" · ")}
      </Menu.Item>
    ));
}

const snoozeHours = { "For an hour": 1, "For 4 hours": 4, "For a day": 24, "For a week": 168 };

export function SnoozeMenu({ cases, onDone }: TriageProps) {
  const { now } = useWorkspace();
  const snoozeUntil = (until: string | null) =>
    answerOf(api.POST("/api/v1/cases/snoozes", { body: { cases: idsOf(cases), until } }));
  const snooze = useBulk(
    (hours: number) => snoozeUntil(new Date(Date.parse(now) + hours * 3_600_000).toISOString()),
    { did: "Snoozed", onDone },
  );
  const wake = useBulk(snoozeUntil, { did: "Woke", onDone });

  return (
    <Choices label="Snooze" shortcut="s" isPending={snooze.isPending}>
      {cases.some(({ snoozedUntil }) => snoozedUntil) && (
        <Menu.Item onClick={() => wake.mutate(null)}>Wake now</Menu.Item>
      )}
      {Object.entries(snoozeHours).map(([label, hours]) => (
        <Menu.Item key={label} onClick={() => snooze.mutate(hours)}>
          {label}
        </Menu.Item>
      ))}
      <Menu.Label>News wakes a case early. Quotes go on expiring.</Menu.Label>
    </Choices>
  );
}

interface ChoicesProps {
  label: string;
  shortcut: string;
  isPending: boolean;
  children: ReactNode;
}

function Choices({ label, shortcut, isPending, children }: ChoicesProps) {
  return (
    <Menu withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button
          variant="default"
          aria-keyshortcuts={shortcut}
          loading={isPending}
          rightSection={<IconChevronDown size={14} />}
        >
          {label}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={360} style={{ overflowY: "auto" }}>
        {children}
      </Menu.Dropdown>
    </Menu>
  );
}
