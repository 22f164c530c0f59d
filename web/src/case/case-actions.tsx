import { useState } from "react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { StartClaim } from "../claims/start-claim.tsx";
import { formatDailyCost } from "../free-time/wording.ts";
import { WriteButton } from "../mail/write-letter.tsx";
import { CustomerUpdate } from "../notifications/customer-update.tsx";
import { AssignMenu, SnoozeMenu } from "../queue/triage-menus.tsx";
import { ModalButton, ReasonModal } from "../ui/form-modal.tsx";
import { counted, formatStated, words } from "../ui/format.ts";
import { ReportModal } from "./report-modal.tsx";

export function CaseActions({ shown }: { shown: Schemas["Case"] }) {
  return (
    <>
      {shown.allowed.includes("triage") && shown.stage !== "done" && (
        <>
          <AssignMenu cases={[shown]} />
          {(shown.stage !== "follow_up" || shown.status === "detected") && (
            <SnoozeMenu cases={[shown]} />
          )}
        </>
      )}
      {shown.shipment.lines.length > 0 && <CustomerUpdate caseId={shown.id} />}
      {shown.allowed.includes("triage") && shown.shipment.lines.length > 0 && (
        <WriteButton shown={shown} />
      )}
      <StartClaim shipment={shown.shipment} legs={shown.bookings} />
      {shown.allowed.includes("report") && shown.shipment.state === "under_way" && (
        <ModalButton label="New ETA or problem">
          {(close) => (
            <ReportModal shipment={shown.shipment} legs={shown.bookings} onClose={close} />
          )}
        </ModalButton>
      )}
      {shown.allowed.includes("accept") && shown.nextStep?.kind !== "accept_delay" && (
        <ModalButton label={acceptLabelOf(shown)} aria-keyshortcuts="w">
          {(close) => <AcceptModal shown={shown} onClose={close} />}
        </ModalButton>
      )}
    </>
  );
}

export function AcceptModal({ shown, onClose }: { shown: Schemas["Case"]; onClose(): void }) {
  // News that arrives while this is open must refuse it, and not be accepted unread.
  const [seen] = useState(shown);
  const { id, version: expectedVersion, risk, freeTime } = seen;
  const accept = useAction(
    (reason: string) =>
      answerOf(
        api.POST("/api/v1/cases/{id}/acceptance", {
          ...byId(id),
          body: { expectedVersion, reason },
        }),
      ),
    { onDone: onClose },
  );

  return (
    <ReasonModal
      title={acceptLabelOf(seen)}
      intro={
        <>
          {!isOnlyFreeTime(seen) &&
            `You accept ${coverOf(risk)}. Nothing is booked for them, and this sends the customer nothing. Anything worse brings the case back: a later ETA, an earlier promise, more units or a new exception. So does the date passing with no delivery. `}
          {freeTime?.isDue && !freeTime.isChargedElsewhere && freeTimeCoverOf(freeTime)}
        </>
      }
      submitLabel="Accept"
      action={accept}
      onClose={onClose}
    />
  );
}

function isOnlyFreeTime({ risk, freeTime }: Schemas["Case"]): boolean {
  return Boolean(freeTime?.isDue) && risk.units === 0 && risk.exceptions.length === 0;
}

function acceptLabelOf(shown: Schemas["Case"]): string {
  if (!shown.freeTime || !isOnlyFreeTime(shown)) return "Accept the delay";
  return shown.freeTime.daysLeft >= 0 ? "Leave it until free time ends" : "Accept the charges";
}

function freeTimeCoverOf(freeTime: Schemas["FreeTime"]): string {
  const { kind, lastFreeDay, daysLeft } = freeTime;
  const move = kind === "detention" ? "returned" : "picked up";
  if (daysLeft >= 0) {
    return `You accept that free time ends on ${formatStated(lastFreeDay)}. The case comes back if the container is not ${move} by then, or if that day comes forward.`;
  }
  const cost = formatDailyCost(freeTime);
  return `You accept the ${kind}${cost ? ` of ${cost}` : ""}. Unless the container is ${move}, the case comes back when the rate goes up, or in a week.`;
}

function coverOf({ units, eta, exceptions }: Schemas["Risk"]): string {
  const arrival = eta ? `an ETA of ${formatStated(eta)}` : "no ETA to rely on";
  const troubles = exceptions.filter((kind) => kind !== "delay").map(words);
  const reported =
    troubles.length > 0 ? `, and what is reported (${troubles.join(", ").toLowerCase()})` : "";
  return `${counted(units, "unit")} at risk, with ${arrival}${reported}`;
}
