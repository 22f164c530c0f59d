import type { Schemas } from "../api/client.ts";
import { CustomerUpdate } from "../notifications/customer-update.tsx";
import { AssignMenu, SnoozeMenu } from "../queue/triage-menus.tsx";
import { ModalButton } from "../ui/form-modal.tsx";
import { AcceptModal } from "./accept-modal.tsx";
import { ReportModal } from "./report-modal.tsx";

export function CaseActions({ shown }: { shown: Schemas["Case"] }) {
  return (
    <>
      {shown.allowed.includes("triage") && shown.stage !== "done" && (
        <>
          <AssignMenu cases={[shown]} />
          <SnoozeMenu cases={[shown]} />
        </>
      )}
      {shown.shipment.lines.length > 0 && <CustomerUpdate caseId={shown.id} />}
      {shown.allowed.includes("report") && (
        <ModalButton label="Report news">
          {(close) => (
            <ReportModal shipment={shown.shipment} legs={shown.bookings} onClose={close} />
          )}
        </ModalButton>
      )}
      {shown.allowed.includes("accept") && (
        <ModalButton label="Accept the delay" aria-keyshortcuts="w">
          {(close) => <AcceptModal shown={shown} onClose={close} />}
        </ModalButton>
      )}
    </>
  );
}
