import { SimpleGrid } from "@mantine/core";
import { IconPlus, IconReceipt2 } from "@tabler/icons-react";
import type { Schemas } from "../api/client.ts";
import { costOfMissing } from "../queue/deadline.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { inViewersZone } from "../ui/format.ts";
import { Section } from "../ui/section.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { hasOrderOut, isDecidingOn, isHeld } from "./deciding.ts";
import { isBooked, isSuperseded, OptionCard } from "./option-card.tsx";
import { OutsideBookingModal } from "./outside-booking-modal.tsx";
import { QuoteModal } from "./quote/quote-modal.tsx";
import { rewordRuling } from "./quote-names.ts";

function whyWait({ blocked, options }: Schemas["Case"]): string {
  if (blocked) return "blocked by the policy";
  return options.some(({ eligible }) => eligible) ? "better to wait" : "none can be booked";
}

export function Options({ shown }: { shown: Schemas["Case"] }) {
  const { options, recommendation, deadline, allowed, blocked } = shown;
  const isDeciding = isDecidingOn(shown) && options.length > 0;
  const rankOf = (option: Schemas["Option"]) =>
    isBooked(option) || [recommendation.optionId, blocked?.optionId].includes(option.id)
      ? -1
      : Number(isSuperseded(option));
  const ranked = options.toSorted((a, b) => rankOf(a) - rankOf(b));

  return (
    <Section
      id="options"
      title={
        isDeciding && recommendation.action === "wait" ? `Options: ${whyWait(shown)}` : "Options"
      }
      description={
        isDeciding ? (
          <>
            {isHeld(shown) &&
              "The goods are held, so a quote helps only if it carries other stock. "}
            {blocked && `${blocked.wording.problem}. ${blocked.wording.whoCan} `}
            {(!blocked || deadline) && inViewersZone(rewordRuling(recommendation.reason, options))}{" "}
            {deadline && (
              <>
                It expires <Timestamp at={deadline.at} relative />. {costOfMissing(deadline)}.
              </>
            )}
          </>
        ) : (
          hasOrderOut(shown) && "An order is out, so no other quote can be chosen for now."
        )
      }
      actions={
        <>
          {allowed.includes("record_outside") && options.length > 0 && (
            <ModalButton label="Booked elsewhere?" variant="subtle" size="xs">
              {(close) => <OutsideBookingModal shown={shown} onClose={close} />}
            </ModalButton>
          )}
          {allowed.includes("add_option") && (
            <ModalButton
              label="Enter a quote"
              aria-keyshortcuts="q"
              size="xs"
              leftSection={<IconPlus size={14} />}
            >
              {(close) => <QuoteModal shown={shown} onClose={close} />}
            </ModalButton>
          )}
        </>
      }
    >
      {options.length === 0 ? (
        <EmptyState icon={IconReceipt2} title="No quotes yet">
          Each quote is scored against the promise, and weighed against waiting.
        </EmptyState>
      ) : (
        <SimpleGrid cols={{ base: 1, md: 2, lg: 3 }}>
          {ranked.map((option) => (
            <OptionCard key={option.id} option={option} shown={shown} />
          ))}
        </SimpleGrid>
      )}
    </Section>
  );
}
