import { Button, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { answerOf, api } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { SignedOutPage } from "../ui/signed-out-page.tsx";

export function SignInPage() {
  const form = useForm({ initialValues: { email: "", password: "" } });
  const signIn = useAction(() => answerOf(api.POST("/api/v1/sign-in", { body: form.values })), {
    onDone: () => location.replace(nextAddress()),
  });

  return (
    <SignedOutPage title="Sign in">
      <form onSubmit={form.onSubmit(() => signIn.mutate())}>
        <Stack gap="sm">
          <TextInput
            label="E-mail"
            type="email"
            autoComplete="username"
            required
            withAsterisk={false}
            autoFocus
            {...form.getInputProps("email")}
          />
          <PasswordInput
            label="Password"
            autoComplete="current-password"
            required
            withAsterisk={false}
            {...form.getInputProps("password")}
          />
          <ProblemAlert error={signIn.error} />
          <Button type="submit" mt="xs" loading={signIn.isPending || signIn.isSuccess}>
            Sign in
          </Button>
        </Stack>
      </form>
      <Text size="xs" c="dimmed">
        No account, or no password? An admin can give you a link. On a new workspace, open the one
        that the server printed when it started.
      </Text>
    </SignedOutPage>
  );
}

/** Anybody can write `next` into a link, so it may lead only to a page of this console. */
function nextAddress(): string {
  const next = new URLSearchParams(location.search).get("next") ?? "/";
  const url = URL.canParse(next, location.origin) ? new URL(next, location.origin) : null;
  return url?.href.startsWith(`${location.origin}/`) ? url.href : "/";
}
