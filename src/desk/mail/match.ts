import { unsettledCancellation } from "../../domain/booking/booking.ts";
import { isWithCarrier } from "../../domain/booking/order.ts";
import { wireReferencesIn } from "../../domain/decision/action.ts";
import type { ReceivedMail } from "../../domain/mail/mailbox.ts";
import type { OutgoingMail } from "../../domain/mail/outgoing.ts";
import { type Rfq, rfqIdsIn } from "../../domain/mail/rfq.ts";
import type { Database } from "../../store/database.ts";
import { readShipmentRecord } from "../../store/desk/shipment-records.ts";
import { findRfq, rfqsBy } from "../../store/mail/forwarders.ts";
import { ordersNaming, outgoingBy } from "../../store/mail/outgoing.ts";

/** What a message answers. */
export interface Thread {
  caseId: string;
  rfq: Rfq | undefined;
  orderId: string | null;
  /** Our own message, where the headers name it. */
  answered?: OutgoingMail;
}

const namesMax = 20;

/** By its headers, and then by the codes in its subject or, failing that, in its text. */
export async function matchThread(db: Database, mail: ReceivedMail): Promise<Thread | null> {
  const bySubject = await threadsNamedIn(db, mail.subject);
  const byHeaders = await threadByHeaders(db, mail);
  if (byHeaders) {
    // People answer a new request by replying to an old one, and typing the new code in the subject.
    const same = bySubject.find(({ rfq }) => rfq?.id === byHeaders.rfq?.id);
    if (bySubject.length > 0 && !same && !mail.bounce) return null;
    return { ...byHeaders, orderId: byHeaders.orderId ?? same?.orderId ?? null };
  }
  const texts = [mail.text, ...mail.attachments.map(({ text }) => text ?? "")];
  const named = bySubject.length > 0 ? bySubject : await threadsNamedIn(db, texts.join("\n"));
  // One message about two requests is for a person to place.
  return named.length === 1 ? (named[0] ?? null) : null;
}

async function threadByHeaders(db: Database, mail: ReceivedMail): Promise<Thread | null> {
  const bounced = mail.bounce?.messageId;
  const ids = [...(bounced ? [bounced] : []), ...mail.threadIds].slice(0, namesMax);
  const ours = await outgoingBy(db, "message_id", ids);
  const [answered] = ids.flatMap((id) => ours.filter(({ messageId }) => messageId === id));
  if (!answered) return null;
  const { caseId, rfqId, orderId } = answered;
  return { caseId, rfq: await findRfq(db, rfqId), orderId, answered };
}

/** One for each request that the text names, itself or by an order that came of it. */
async function threadsNamedIn(db: Database, text: string): Promise<Thread[]> {
  const orders = await ordersNaming(db, wireReferencesIn(text).slice(0, namesMax));
  const ids = [...rfqIdsIn(text).slice(0, namesMax), ...orders.flatMap(({ rfqId }) => rfqId ?? [])];
  return (await rfqsBy(db, "id", ids)).map((rfq) => {
    const orderId = orders.findLast(({ rfqId }) => rfqId === rfq.id)?.orderId ?? null;
    return { caseId: rfq.caseId, rfq, orderId };
  });
}

/** The thread of a request, with the order that went out on it last, if one has. */
export async function threadOf(db: Database, rfq: Rfq): Promise<Thread> {
  const { record } = (await readShipmentRecord(db, { kind: "case", id: rfq.caseId })) ?? {};
  const optionIds = record?.options.flatMap(({ id, byMail }) =>
    byMail?.rfqId === rfq.id ? id : [],
  );
  const booking = record?.bookings.findLast(
    (each) =>
      each.action.message && isWithCarrier(each) && optionIds?.includes(each.action.optionId),
  );
  const order = booking && (unsettledCancellation(booking) ?? booking);
  return { caseId: rfq.caseId, rfq, orderId: order?.id ?? null };
}
