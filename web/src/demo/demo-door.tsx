import { Loader } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api } from "../api/client.ts";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { SignedOutPage } from "../ui/signed-out-page.tsx";

/** The demo's link leads here. Its token is in the fragment, which no log sees. */
export function DemoDoor() {
  const { error } = useQuery({ queryKey: ["demo", "sign-in"], queryFn: enter });
  return (
    <SignedOutPage title="The demo">
      {error ? <ProblemAlert error={error} /> : <Loader role="status" aria-label="Signing in" />}
    </SignedOutPage>
  );
}

async function enter(): Promise<null> {
  await answerOf(api.POST("/api/v1/demo/sign-in", { body: { token: location.hash.slice(1) } }));
  location.replace("/");
  return null;
}
