import type { OutgoingMail } from "../../domain/mail/outgoing.ts";
import { nameKey } from "../../domain/names.ts";
import { customerUpdates } from "../../domain/notify/customer-update.ts";
import { invalid, refuseIf } from "../../domain/refusal.ts";
import { type Actor, permissionRefusal } from "../../domain/roles.ts";
import {
  customerAddress,
  rememberCustomerAddress,
  saveOutgoing,
} from "../../store/mail/outgoing.ts";
import { commit } from "../commit.ts";
import { readShipmentContext, withShipment } from "../context.ts";
import { enteredBy } from "../entered-evidence.ts";
import type { CaseServices } from "../services.ts";
import { mailWritten, newMail } from "./write.ts";

/** A draft for each customer, with the address that they were last told at. */
export async function viewCustomerUpdates(services: CaseServices, caseId: string) {
  const { record, now } = await readShipmentContext(services, { kind: "case", id: caseId });
  const { updates, cautions } = customerUpdates({ ...record, now });
  const addressed = [];
  for (const update of updates) {
    const to = update.customer ? await customerAddress(services.db, update.customer) : null;
    addressed.push({ ...update, to });
  }
  return { updates: addressed, cautions };
}

export type CustomerMessage = Pick<OutgoingMail, "to" | "subject" | "text"> & { customer?: string };

export async function tellCustomer(
  services: CaseServices,
  actor: Actor,
  caseId: string,
  message: CustomerMessage,
) {
  refuseIf(permissionRefusal(actor, "decide"));
  return withShipment(services, { kind: "case", id: caseId }, async (locked) => {
    const { customer, ...written } = message;
    if (customer) {
      const isTheirs = locked.record.shipment.lines.some(
        (line) => nameKey(line.customer ?? "") === nameKey(customer),
      );
      const stranger = invalid(
        "unknown_customer",
        `${customer} has no goods on this shipment.`,
        "customer",
      );
      refuseIf(isTheirs ? null : stranger);
      await rememberCustomerAddress(locked.db, customer, written.to);
    }
    const mail = newMail(locked, { ...written, caseId, purpose: "customer_update" });
    await saveOutgoing(locked.db, mail);
    const account = enteredBy(actor, `Wrote to the customer, at ${mail.to}.`);
    await commit(locked, actor.id, [mailWritten(mail, account)]);
    return mail;
  });
}
