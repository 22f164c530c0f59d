import {
  Alert,
  Button,
  Checkbox,
  Group,
  NativeSelect,
  Radio,
  Select,
  SimpleGrid,
  Stack,
  Text,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useMe, useWorkspace } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { ProblemAlert } from "../ui/problem-alert.tsx";
import { Section } from "../ui/section.tsx";
import { zonesWith } from "../ui/zones.ts";

type View = Schemas["MyNotifications"];
type Choices = View["choices"];

const subjectLabels: Record<View["subjects"][number], { label: string; description?: string }> = {
  assignments: { label: "A case is assigned to me" },
  replies: {
    label: "A quote or reply comes in",
    description: "On my case, or to a request that I sent.",
  },
  decisions: { label: "My card is approved or denied" },
  approvals: {
    label: "A card needs approval",
    description: "If I can approve it, or own the case.",
  },
  deadlines: {
    label: "A deadline is near",
    description:
      "My next step is due. Or a quote, free time or the time to claim runs out, on my case or one with no owner.",
  },
  bookings: { label: "A booking is confirmed, stopped or in doubt" },
};

const days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const hours = Array.from({ length: 24 }, (_, hour) => ({
  value: String(hour),
  label: `${String(hour).padStart(2, "0")}:00`,
}));

export function MyNotifications() {
  const query = useQuery({
    queryKey: ["me", "notifications"],
    queryFn: () => answerOf(api.GET("/api/v1/me/notifications")),
  });
  return (
    <Section
      id="notifications"
      title="E-mails to you"
      description="News that comes close together is sent as one message. You are not told of what you did yourself."
    >
      <Loaded query={query}>
        {(view) => (
          <Stack>
            <MailIsOff {...view} />
            <ChoicesForm view={view} />
          </Stack>
        )}
      </Loaded>
    </Section>
  );
}

function MailIsOff({ mail, admins }: View) {
  const { isDemo } = useWorkspace();
  const isAdmin = useMe().may("administer");
  if (mail === "on") return null;
  if (isDemo) return <Alert>The demo sends no e-mail. On a server of your own, it does.</Alert>;

  const names = new Intl.ListFormat("en", { type: "disjunction" }).format(admins);
  const [title, remedy] =
    mail === "no_mailbox"
      ? ["Nothing is sent yet, because mail is not set up", "set up the desk's mailbox"]
      : ["Nothing is sent yet, because e-mail to colleagues is off", "switch it on"];
  return (
    <Alert color="yellow" title={title}>
      {isAdmin ? `You can ${remedy}` : `Ask ${names || "an admin"} to ${remedy}`} under{" "}
      {isAdmin ? (
        <TextLink to="/settings" hash="mail" underline="always">
          Settings, Mail
        </TextLink>
      ) : (
        "Settings, Mail"
      )}
      . You can make your choices now.
    </Alert>
  );
}

function ChoicesForm({ view }: { view: View }) {
  const { choices, subjects, workspaceTimeZone } = view;
  const worksOnCases = useMe().may("decide");
  const form = useForm<Choices>({
    initialValues: choices,
    validate: {
      digestDays: (chosen, { digest }) =>
        digest && chosen.length === 0 ? "Choose a day, or switch the digest off." : null,
    },
  });
  const { values } = form;
  const save = useAction(
    () => answerOf(api.PATCH("/api/v1/me/notifications", { body: changesTo(choices, values) })),
    {
      onDone(saved) {
        form.setValues(saved.choices);
        notifications.show({ color: "teal", message: "Your choices are saved." });
      },
    },
  );
  const isChanged = Object.keys(changesTo(choices, values)).length > 0;

  return (
    <form onSubmit={form.onSubmit(() => save.mutate())}>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
        <Stack>
          <Radio.Group label="When a case is new or gets worse" {...form.getInputProps("cases")}>
            <Group mt={6}>
              <Radio value="all" label="Every case" />
              {worksOnCases && <Radio value="mine" label="Only mine" />}
              <Radio value="none" label="No e-mail" />
            </Group>
          </Radio.Group>
          {subjects.length > 0 && (
            <Checkbox.Group
              label="And when"
              value={subjects.filter((subject) => values[subject])}
              onChange={(ticked) =>
                form.setValues(Object.fromEntries(subjects.map((it) => [it, ticked.includes(it)])))
              }
            >
              <Stack gap="xs" mt={6}>
                {subjects.map((subject) => (
                  <Checkbox key={subject} value={subject} {...subjectLabels[subject]} />
                ))}
              </Stack>
            </Checkbox.Group>
          )}
        </Stack>

        <Stack>
          <Checkbox
            label="Send me a morning digest"
            description="It leads with what is lost soonest, and is not sent when there is nothing to say."
            {...form.getInputProps("digest", { type: "checkbox" })}
          />
          {values.digest && (
            <>
              <Checkbox.Group
                label="On"
                error={form.errors.digestDays}
                value={values.digestDays.map(String)}
                onChange={(ticked) => form.setFieldValue("digestDays", ticked.map(Number).sort())}
              >
                <SimpleGrid cols={4} spacing="xs" maw={360} my={6}>
                  {days.map((day, place) => (
                    <Checkbox key={day} value={String(place + 1)} label={day} />
                  ))}
                </SimpleGrid>
              </Checkbox.Group>
              <NativeSelect
                label="At"
                maw={120}
                data={hours}
                value={values.digestHour}
                onChange={({ target }) => form.setFieldValue("digestHour", Number(target.value))}
              />
            </>
          )}
          <Select
            label="Your time zone"
            description="For the digest's hour, and the times in your e-mails."
            maw={360}
            data={[
              { value: "", label: `The desk's (${workspaceTimeZone.replaceAll("_", " ")})` },
              ...zonesWith(values.timeZone ?? "UTC"),
            ]}
            value={values.timeZone ?? ""}
            onChange={(zone) => form.setFieldValue("timeZone", zone || null)}
            allowDeselect={false}
            searchable
            nothingFoundMessage="Try a large city nearby"
          />
        </Stack>
      </SimpleGrid>

      <ProblemAlert error={save.error} mt="md" />
      <Group mt="md">
        <Button type="submit" loading={save.isPending}>
          Save
        </Button>
        <Text size="sm" c="dimmed">
          {isChanged ? "Not saved yet." : nextDigestOf(view)}
        </Text>
      </Group>
    </form>
  );
}

/** Only what was changed is sent, so that the rest goes on following the person's role. */
function changesTo(saved: Choices, wanted: Choices): Partial<Choices> {
  const isLeftBlank = (key: string) => key === "digestDays" && wanted.digestDays.length === 0;
  return Object.fromEntries(
    Object.entries(wanted).filter(
      ([key, value]) => `${value}` !== `${saved[key as keyof Choices]}` && !isLeftBlank(key),
    ),
  );
}

function nextDigestOf({ nextDigestAt, choices, workspaceTimeZone }: View): string {
  if (!nextDigestAt) return "";
  const timeZone = choices.timeZone ?? workspaceTimeZone;
  const parts = { weekday: "long", hour: "2-digit", minute: "2-digit", timeZone } as const;
  const time = new Date(nextDigestAt).toLocaleString("en-GB", parts);
  return `Next digest: ${time} (${timeZone.replaceAll("_", " ")}).`;
}
