import { ActionIcon, Menu } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { useRef, useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal } from "../ui/form-modal.tsx";
import { PasswordLinkModal } from "./invitations.tsx";
import { RoleChoice } from "./roles.tsx";
import { NewTokenModal } from "./tokens.tsx";

type User = Schemas["User"];

interface UserModalProps {
  user: User;
  onClose(): void;
}

const modals = {
  "Change role": RoleModal,
  "Password link": PasswordLinkModal,
  "New token": NewTokenModal,
  Disable: DisabledModal,
  Enable: DisabledModal,
};
type Choice = keyof typeof modals;

function choicesFor({ role, disabled }: User): Choice[] {
  if (disabled) return ["Enable"];
  if (role === "integration") return ["New token", "Disable"];
  return ["Change role", "Password link", "Disable"];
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
  const change = useAction(
    () => answerOf(api.PUT("/api/v1/users/{id}/role", { ...byId(user.id), body: { role } })),
    { onDone: onClose },
  );
  return (
    <FormModal
      title={`The role of ${user.name}`}
      intro="It counts from their next request, and for their approvals that are not yet sent."
      submitLabel="Change the role"
      action={change}
      onSubmit={change.mutate}
      onClose={onClose}
    >
      <RoleChoice value={role} onChange={setRole} />
    </FormModal>
  );
}

function DisabledModal({ user, onClose }: UserModalProps) {
  // Fixed on opening, so that another admin's change cannot turn this button into its opposite.
  const [disabled] = useState(!user.disabled);
  const change = useAction(
    () =>
      answerOf(api.PUT("/api/v1/users/{id}/disabled", { ...byId(user.id), body: { disabled } })),
    { onDone: onClose },
  );
  const verb = disabled ? "Disable" : "Enable";
  return (
    <FormModal
      title={`${verb} ${user.name}`}
      intro={
        disabled
          ? "Their sessions end and their tokens are refused. What they did stays on the record."
          : "Their password and tokens work again."
      }
      submitLabel={verb}
      action={change}
      onSubmit={change.mutate}
      onClose={onClose}
    />
  );
}
