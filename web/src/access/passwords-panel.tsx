import { Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { Section } from "../ui/section.tsx";
import { CompanyButton } from "./company-button.tsx";
import { usersQuery, useSignInMethods } from "./queries.ts";

/** Under Settings, once there is a provider: try it yourself, and then turn passwords off. */
export function PasswordsPanel() {
  const { hasCompanyAccount } = useMe();
  const { data: methods } = useSignInMethods();
  if (!methods?.provider) return null;
  const { provider, passwords } = methods;

  return (
    <Section
      title="Passwords"
      description={
        passwords
          ? `They work beside ${provider}. You can turn them off ${hasCompanyAccount ? "now" : `once you have signed in with ${provider} yourself`}.`
          : `They are off. Everybody signs in with ${provider}.`
      }
    >
      <Stack gap="sm" align="flex-start">
        {passwords && (
          <CompanyButton
            errand={{ next: "/settings#sign-in", connects: true }}
            variant={hasCompanyAccount ? "default" : "filled"}
          >
            Sign in with {provider} {hasCompanyAccount ? "again" : "yourself"}
          </CompanyButton>
        )}
        {(hasCompanyAccount || !passwords) && (
          <ModalButton label={passwords ? "Turn passwords off" : "Turn passwords back on"}>
            {(close) => <PasswordsModal provider={provider} allows={!passwords} onClose={close} />}
          </ModalButton>
        )}
      </Stack>
    </Section>
  );
}

interface PasswordsModalProps {
  provider: string;
  allows: boolean;
  onClose(): void;
}

function PasswordsModal({ provider, allows, onClose }: PasswordsModalProps) {
  const { data: users = [] } = useQuery(usersQuery);
  const behind = users.filter(
    (user) => user.hasPassword && !user.hasCompanyAccount && !user.disabled,
  );
  const body = { passwords: allows };
  const change = useAction(() => answerOf(api.PUT("/api/v1/sign-in/methods", { body })), {
    onDone: onClose,
  });

  return (
    <FormModal
      title={allows ? "Turn passwords back on?" : "Turn passwords off?"}
      intro={
        allows
          ? "Whoever had a password can use it again."
          : `Everybody must then sign in with ${provider}. API tokens go on working. If ${provider} ever keeps you all out, whoever runs the server can turn passwords back on.`
      }
      submitLabel={allows ? "Turn them on" : "Turn them off"}
      action={change}
      onSubmit={change.mutate}
      onClose={onClose}
    >
      {!allows && behind.length > 0 && (
        <Text size="sm">
          These people have not used {provider} here yet, and will be signed out:{" "}
          {behind.map(({ name }) => name).join(", ")}.
        </Text>
      )}
    </FormModal>
  );
}
