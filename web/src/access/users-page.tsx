import { Badge, Paper, TextInput, VisuallyHidden } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconLock } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { words } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { Section } from "../ui/section.tsx";
import { useAwayNote } from "./absence.tsx";
import { HeldAccounts } from "./held-accounts.tsx";
import { InviteModal, OpenInvitations } from "./invitations.tsx";
import { usersQuery } from "./queries.ts";
import { roleSummaries } from "./roles.tsx";
import { NewTokenModal, TokenTable } from "./tokens.tsx";
import { UserActions } from "./user-actions.tsx";

type User = Schemas["ListedUser"];

const columnsFor = (
  users: User[],
  awayNote: (id: string) => string | undefined,
): Column<User>[] => [
  { title: "User", cell: ({ name }) => name, note: ({ name, email }) => name !== email && email },
  { title: "Role", cell: ({ role }) => words(role), note: ({ id }) => awayNote(id) },
  {
    title: "Status",
    cell: (user) => <StatusBadge {...user} />,
    note: (user) => issuersOf(user, users),
  },
  {
    title: "Actions",
    head: <VisuallyHidden>Actions</VisuallyHidden>,
    align: "right",
    cell: (user) => <UserActions user={user} />,
  },
];

export function UsersPage() {
  if (useMe().may("administer")) return <Users />;
  return (
    <Page title="Users">
      <Paper>
        <EmptyState icon={IconLock} title="For admins only">
          An admin can invite people and change their roles.
        </EmptyState>
      </Paper>
    </Page>
  );
}

function Users() {
  const users = useQuery(usersQuery);
  const awayNote = useAwayNote();
  return (
    <Page
      title="Users"
      description="Who can sign in, and what they may do. Every change here goes in the audit trail."
      actions={
        <>
          <ModalButton label="Add an integration">
            {(close) => <IntegrationModal onClose={close} />}
          </ModalButton>
          <ModalButton label="Invite a person" variant="filled">
            {(close) => <InviteModal onClose={close} />}
          </ModalButton>
        </>
      }
    >
      <Loaded query={users}>
        {(rows) => (
          <>
            <HeldAccounts users={rows} />
            <Paper>
              <DataTable
                label="Users"
                rows={rows}
                columns={columnsFor(rows, awayNote)}
                keyOf={({ id }) => id}
              />
            </Paper>
            <OpenInvitations />
            <Section flush title="API tokens" description="Everybody's, until they are revoked.">
              <TokenTable owners={rows} />
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function issuersOf({ accessIssuers }: User, users: User[]): string | false {
  const ids = [...new Set(accessIssuers.map(({ id }) => id))];
  const names = ids.map((id) => users.find((user) => user.id === id)?.name ?? id);
  return names.length > 0 && `Let in by ${names.join(", ")}`;
}

function StatusBadge({ role, disabled, isHeld, hasPassword, hasCompanyAccount }: User) {
  if (disabled) return <Badge color="gray">Disabled</Badge>;
  if (isHeld) return <Badge color="yellow">Waiting after a restore</Badge>;
  if (hasPassword || hasCompanyAccount || role === "integration")
    return <Badge color="teal">Active</Badge>;
  return <Badge color="gray">Not signed in yet</Badge>;
}

function IntegrationModal({ onClose }: { onClose(): void }) {
  const form = useForm({ initialValues: { name: "", email: "" } });
  const body = { ...form.values, role: "integration" as const };
  const add = useAction(() => answerOf(api.POST("/api/v1/users", { body })));

  if (add.data) return <NewTokenModal user={add.data} onClose={onClose} />;
  return (
    <FormModal
      title="Add an integration"
      intro={roleSummaries.integration}
      submitLabel="Add it"
      action={add}
      onSubmit={add.mutate}
      onClose={onClose}
    >
      <TextInput label="Name" required data-autofocus {...form.getInputProps("name")} />
      <TextInput
        label="E-mail"
        description="An address of its own, which only identifies it."
        type="email"
        required
        {...form.getInputProps("email")}
      />
    </FormModal>
  );
}
