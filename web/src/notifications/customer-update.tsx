import { Alert, Button, Group, Modal, Select, Stack } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { live } from "../api/queries.ts";
import { Letter } from "../mail/letter.tsx";
import { LetterForm, type Words } from "../mail/letter-form.tsx";
import { type CaseMail, caseMailQuery, type SentMail } from "../mail/queries.ts";
import { SentBadge, Undelivered } from "../mail/sent-mail.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { Loaded } from "../ui/loaded.tsx";

type Update = Schemas["CustomerUpdates"]["updates"][number];

export function CustomerUpdate({ caseId, isMain }: { caseId: string; isMain?: boolean }) {
  return (
    <ModalButton label="Tell the customer" variant={isMain ? "filled" : "default"}>
      {(close) => <CustomerUpdateModal caseId={caseId} onClose={close} />}
    </ModalButton>
  );
}

interface CustomerUpdateModalProps {
  caseId: string;
  onClose(): void;
}

export function CustomerUpdateModal({ caseId, onClose }: CustomerUpdateModalProps) {
  const mail = useQuery(caseMailQuery(caseId));
  const drafts = useQuery({
    queryKey: ["cases", caseId, "customer-updates"],
    queryFn: () => answerOf(api.GET("/api/v1/cases/{id}/customer-updates", byId(caseId))),
    // An old draft must never be on show to be sent, even for a moment.
    gcTime: 0,
    ...live,
  });
  const data = drafts.data && mail.data && { ...drafts.data, mail: mail.data };
  return (
    <Modal
      opened
      title="Tell the customer"
      size="lg"
      onClose={onClose}
      closeOnClickOutside={false}
      styles={{ title: { fontWeight: 650 } }}
    >
      <Loaded query={{ data, error: drafts.error ?? mail.error }}>
        {(loaded) => <Updates {...loaded} caseId={caseId} onClose={onClose} />}
      </Loaded>
    </Modal>
  );
}

const nameOf = ({ customer }: Update) => customer ?? "Lines with no customer";

/** What a person has done to one customer's update. */
interface Work {
  to?: string;
  subject?: string;
  /** `over` is the drafted text that they began from. */
  edited?: { text: string; over: string };
  sent?: SentMail;
}

type UpdatesProps = Schemas["CustomerUpdates"] & CustomerUpdateModalProps & { mail: CaseMail };

function Updates({ updates, cautions, mail, caseId, onClose }: UpdatesProps) {
  const [chosen, setChosen] = useState<string | null>(null);
  const [works, setWorks] = useState<Record<string, Work>>({});
  const update = updates.find((each) => nameOf(each) === chosen) ?? updates[0];
  if (!update) return null;

  const name = nameOf(update);
  const work = works[name] ?? {};
  const change = (part: Work) => setWorks((all) => ({ ...all, [name]: { ...work, ...part } }));
  const next = updates.find((each) => each !== update && !works[nameOf(each)]?.sent);
  const sent = mail.sent.find(({ id }) => id === work.sent?.id) ?? work.sent;

  function afterSending(message: SentMail) {
    if (next || !mail.mailbox.address) return change({ sent: message });
    notifications.show({ message: `Your update is on its way to ${message.to}.` });
    onClose();
  }

  return (
    <Stack gap="sm">
      {cautions.length > 0 && !sent && (
        <Alert color="yellow" title="Before you send it">
          {cautions.join(" ")}
        </Alert>
      )}
      {updates.length > 1 && (
        <Select
          label="Customer"
          description="Each hears of their own units only."
          data={[...new Set(updates.map(nameOf))]}
          value={name}
          onChange={setChosen}
          allowDeselect={false}
        />
      )}
      {sent ? (
        <>
          <div role="status">
            <SentBadge {...sent} />
            <Undelivered sent={sent} />
          </div>
          <Letter {...sent} />
          <Group justify="flex-end">
            <Button variant="default" onClick={next ? () => setChosen(nameOf(next)) : onClose}>
              {next ? "The next customer" : "Done"}
            </Button>
          </Group>
        </>
      ) : (
        <UpdateForm key={name} {...{ caseId, mail, update, work, change }} onSent={afterSending} />
      )}
    </Stack>
  );
}

interface UpdateFormProps {
  caseId: string;
  mail: CaseMail;
  update: Update;
  work: Work;
  change(part: Work): void;
  onSent(sent: SentMail): void;
}

function UpdateForm({ caseId, mail, update, work, change, onSent }: UpdateFormProps) {
  const { customer } = update;
  const { to = update.to ?? "", subject = update.subject, edited } = work;
  const text = edited?.text ?? update.text;

  function edit({ text: typed, ...rest }: Partial<Words>) {
    const over = edited?.over ?? update.text;
    change(typed === undefined ? rest : { edited: { text: typed, over } });
  }

  return (
    <LetterForm
      caseId={caseId}
      mail={mail}
      letter={{ purpose: "customer_update", party: "customer", customer, to, subject, text }}
      label={customer ? `Message to ${customer}` : "Message"}
      description="Drafted from confirmed facts alone, with no costs."
      onChange={edit}
      onSent={onSent}
    >
      {edited && edited.over !== update.text && (
        <Alert color="orange" title="The facts have changed since you began to edit this">
          <Button size="xs" variant="default" onClick={() => change({ edited: undefined })}>
            Start again from the new facts
          </Button>
        </Alert>
      )}
    </LetterForm>
  );
}
