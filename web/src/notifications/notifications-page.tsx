import { Alert, Paper, SimpleGrid } from "@mantine/core";
import { IconBell, IconLock } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api } from "../api/client.ts";
import { live, useMe, useWorkspace } from "../api/queries.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { ButtonLink, TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { ChannelCard } from "./channel-card.tsx";
import { Outbox } from "./outbox.tsx";

export function NotificationsPage() {
  return (
    <Page
      title="Notifications"
      description="Who is told when a case needs somebody. Each person chooses their own e-mails on their account page. Nothing can be approved from a message."
    >
      {useMe().may("administer") ? (
        <Channels />
      ) : (
        <Paper>
          <EmptyState icon={IconLock} title="For admins only">
            An admin can see where notifications go, and whether they arrive. Choose your own on{" "}
            <TextLink to="/account" hash="notifications" underline="always">
              your account page
            </TextLink>
            .
          </EmptyState>
        </Paper>
      )}
    </Page>
  );
}

function Channels() {
  const query = useQuery({
    queryKey: ["notifications", "channels"],
    queryFn: () => answerOf(api.GET("/api/v1/notifications/channels")),
    ...live,
  });
  return (
    <Loaded query={query}>
      {({ channels, publicUrl, linksAreLocal }) => (
        <>
          {channels.length === 0 ? (
            <NoChannels />
          ) : (
            linksAreLocal && <LocalLinks publicUrl={publicUrl} />
          )}
          {channels.length > 0 && (
            <SimpleGrid cols={{ base: 1, md: 2, xl: 3 }}>
              {channels.map((channel) => (
                <ChannelCard key={channel.name} channel={channel} />
              ))}
            </SimpleGrid>
          )}
          <Outbox hideIfEmpty={channels.length === 0} />
        </>
      )}
    </Loaded>
  );
}

function NoChannels() {
  const { isDemo } = useWorkspace();
  return (
    <Paper>
      <EmptyState
        icon={IconBell}
        title={isDemo ? "The demo sends nothing" : "No channels yet"}
        action={
          !isDemo && (
            <ButtonLink to="/settings" hash="notifications">
              Add a channel
            </ButtonLink>
          )
        }
      >
        {isDemo ? "On a server of your own, add" : "Add"} e-mail, Slack or a signed webhook under
        Settings. Each can tell of new cases, cards, deadlines and bookings.
      </EmptyState>
    </Paper>
  );
}

function LocalLinks({ publicUrl }: { publicUrl: string | null }) {
  return (
    <Alert title="Links in messages open only on the computer that runs the desk">
      They lead to {publicUrl}. Ask whoever runs it to set SCX_PUBLIC_URL to the address that people
      use.
    </Alert>
  );
}
