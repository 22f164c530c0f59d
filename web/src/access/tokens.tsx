import { Code, Text, TextInput, VisuallyHidden } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { tokensQuery } from "./queries.ts";
import { ShownOnce } from "./shown-once.tsx";

type Token = Schemas["ApiToken"];
type User = Schemas["User"];

/** Lists the live tokens of these users. */
export function TokenTable({ owners }: { owners: User[] }) {
  const tokens = useQuery(tokensQuery);
  const ownerOf = (token: Token) => owners.find(({ id }) => id === token.userId);

  const columns: Column<Token>[] = [
    { title: "Token", cell: ({ name }) => name },
    { title: "Acts as", cell: (token) => ownerOf(token)?.email },
    { title: "Created", cell: ({ createdAt }) => <Timestamp at={createdAt} /> },
    {
      title: "Actions",
      head: <VisuallyHidden>Actions</VisuallyHidden>,
      align: "right",
      cell: (token) => (
        <ModalButton label="Revoke" size="xs">
          {(close) => <RevokeModal token={token} onClose={close} />}
        </ModalButton>
      ),
    },
  ];

  return (
    <Loaded query={tokens}>
      {(all) => {
        const rows = all.filter(ownerOf).sort((a, b) => b.createdAt.localeCompare(a.createdAt));
        if (rows.length > 0) {
          return <DataTable label="Tokens" rows={rows} columns={columns} keyOf={({ id }) => id} />;
        }
        return (
          <Text size="sm" c="dimmed" px="md" pb="md">
            There are none.
          </Text>
        );
      }}
    </Loaded>
  );
}

function RevokeModal({ token, onClose }: { token: Token; onClose(): void }) {
  const revoke = useAction(() => answerOf(api.DELETE("/api/v1/tokens/{id}", byId(token.id))), {
    onDone: onClose,
  });
  return (
    <FormModal
      title={`Revoke ${token.name}`}
      intro="Whatever uses this token is refused from its next request. This cannot be undone."
      submitLabel="Revoke the token"
      action={revoke}
      onSubmit={revoke.mutate}
      onClose={onClose}
    />
  );
}

export function NewTokenModal({ user, onClose }: { user: User; onClose(): void }) {
  const [name, setName] = useInputState("");
  const create = useAction(() =>
    answerOf(api.POST("/api/v1/tokens", { body: { name, userId: user.id } })),
  );

  if (create.data) {
    return (
      <ShownOnce
        title={`The token ${create.data.name}`}
        secret={create.data.secret}
        onClose={onClose}
      >
        Send it as a bearer token, or set <Code>SCX_TOKEN</Code> to it for the command line.
      </ShownOnce>
    );
  }
  return (
    <FormModal
      title="New API token"
      intro={`It can do all that ${user.email} can, until it is revoked.`}
      submitLabel="Create the token"
      action={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <TextInput label="What it is for" required value={name} onChange={setName} data-autofocus />
    </FormModal>
  );
}
