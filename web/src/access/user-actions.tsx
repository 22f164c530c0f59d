import { ActionIcon, Checkbox, Menu, Stack } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { AbsenceModal } from "./absence.tsx";
import { PasswordLinkModal } from "./invitations.tsx";
import { useLeftWork } from "./left-work.tsx";
import { integrationTokensQuery } from "./queries.ts";
import { RoleChoice } from "./roles.tsx";
import { NewTokenModal } from "./tokens.tsx";

type User = Schemas["ListedUser"];

interface UserModalProps {
  user: User;
  onClose(): void;
}

const modals = {
  "Change role": RoleModal,
  "Password link": PasswordLinkModal,
  "Confirm access": ConfirmAccessModal,
  "Deputy and days away": AbsenceModal,
  "New token": NewTokenModal,
  Disable: DisabledModal,
  Enable: DisabledModal,
};
type Choice = keyof typeof modals;

function choicesFor({ role, disabled, mayConfirm, isHeld }: User): Choice[] {
  if (disabled) return ["Enable"];
  if (role === "integration") return ["New token", "Disable"];
  const confirm: Choice[] = mayConfirm ? ["Confirm access"] : [];
  const away: Choice[] = role === "viewer" || isHeld ? [] : ["Deputy and days away"];
  return ["Change role", "Password link", ...away, ...confirm, "Disable"];
}

export function UserActions({ user }: { user: User }) {
  const [chosen, choose] = useState<Choice | null>(null);
  const opener = useRef<HTMLButtonElement>(null);
  const Chosen = chosen && modals[chosen];

  function close() {
    choose(null);
    opener.current?.focus();
  }

  return (
    <>
      <Menu position="bottom-end" returnFocus={!chosen}>
        <Menu.Target>
          <ActionIcon
            ref={opener}
            variant="subtle"
            color="gray"
            aria-label={`Manage ${user.email}`}
          >
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {choicesFor(user).map((choice) => (
            <Menu.Item key={choice} onClick={() => choose(choice)}>
              {choice}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {Chosen && <Chosen user={user} onClose={close} />}
    </>
  );
}

function RoleModal({ user, onClose }: UserModalProps) {
  const [role, setRole] = useState(user.role);
  const tokens = useHandOver(user, user.role === "admin" && role !== "admin");
  const work = useLeftWork(user, role === "viewer");
  const body = { role, handOver: tokens.handOver, ownerId: work.heirId };
  const change = useAction(
    () => answerOf(api.PUT("/api/v1/users/{id}/role", { ...byId(user.id), body })),
    { onDone: onClose },
  );
  return (
    <FormModal
      title={`The role of ${user.name}`}
      intro="It counts from their next request, and for their approvals that are not yet sent."
      submitLabel="Change the role"
      action={{
        isPending: change.isPending || tokens.isLoading,
        error: change.error ?? tokens.error,
      }}
      onSubmit={change.mutate}
      onClose={onClose}
    >
      <RoleChoice value={role} onChange={setRole} />
      {work.choice}
      {tokens.choice}
    </FormModal>
  );
}

function ConfirmAccessModal({ user, onClose }: UserModalProps) {
  const confirm = useAction(
    () => answerOf(api.POST("/api/v1/users/{id}/confirmation", byId(user.id))),
    { onDone: onClose },
  );
  return (
    <FormModal
      title={`Confirm the access of ${user.name}`}
      intro="An admin could see this person's link, or set up the company sign-in that let them in, so the two may not count as two people on a card. Ask this person, face to face or by phone, whether they chose their password or company account themselves. Only an admin who had no part in it can confirm it."
      submitLabel="They chose it themselves"
      action={confirm}
      onSubmit={confirm.mutate}
      onClose={onClose}
    />
  );
}

function DisabledModal({ user, onClose }: UserModalProps) {
  // The choice is fixed on opening, so that another admin's change cannot reverse this button.
  const [disabled] = useState(!user.disabled);
  const tokens = useHandOver(user, disabled && user.role !== "integration");
  const work = useLeftWork(user, disabled);
  const body = { disabled, handOver: tokens.handOver, ownerId: work.heirId };
  const change = useAction(
    () => answerOf(api.PUT("/api/v1/users/{id}/disabled", { ...byId(user.id), body })),
    { onDone: onClose },
  );
  const verb = disabled ? "Disable" : "Enable";
  return (
    <FormModal
      title={`${verb} ${user.name}`}
      intro={
        disabled
          ? "Their sessions end and their tokens are refused. What they did stays on the record."
          : "Their sign-in and tokens work again."
      }
      submitLabel={verb}
      action={{
        isPending: change.isPending || tokens.isLoading,
        error: change.error ?? tokens.error,
      }}
      onSubmit={change.mutate}
      onClose={onClose}
    >
      {work.choice}
      {tokens.choice}
    </FormModal>
  );
}

/** Lets the admin take over the integration tokens that would otherwise end with this change. */
function useHandOver(maker: User, wouldEnd: boolean) {
  const [handOver, setHandOver] = useState<string[]>([]);
  const made = useQuery({ ...integrationTokensQuery(maker.id), enabled: wouldEnd });
  const tokens = (wouldEnd && made.data?.items) || [];
  const choice = tokens.length > 0 && (
    <Checkbox.Group
      label="Integration tokens that they made"
      description="They have seen these, so each one ends and whatever uses it stops. Tick those that you take over instead."
      value={handOver}
      onChange={setHandOver}
    >
      <Stack gap="xs" mt="xs">
        {tokens.map(({ id, name }) => (
          <Checkbox key={id} value={id} label={name} />
        ))}
      </Stack>
    </Checkbox.Group>
  );
  return { handOver, choice, isLoading: made.isLoading, error: made.error };
}
