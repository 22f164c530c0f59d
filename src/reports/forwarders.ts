import { sql } from "kysely";
import { groupBy } from "../domain/lists.ts";
import {
  answerRecord,
  deliveryRecord,
  invoiceRecord,
  type LastMail,
  type PastOrder,
  type PastRequest,
  requestsOnRecordMax,
  triedStatuses,
} from "../domain/mail/track-record.ts";
import type { Instant } from "../domain/time.ts";
import type { Database } from "../store/database.ts";
import { readWorkspace } from "../store/desk/workspace.ts";
import { allForwarders } from "../store/mail/forwarders.ts";

/** The directory, with how each forwarder has answered, invoiced and delivered. */
export async function forwardersWithRecords(db: Database, now: Instant) {
  const { policy } = await readWorkspace(db);
  const requests = groupBy(await pastRequests(db), ({ forwarderId }) => forwarderId);
  const orders = groupBy(await pastOrders(db), ({ forwarderId }) => forwarderId);
  const lastMails = await lastMailByForwarder(db);

  return (await allForwarders(db)).map((forwarder) => {
    const theirs = orders.get(forwarder.id) ?? [];
    const booked = theirs.filter(({ booking }) => booking.status === "booked");
    const record = {
      answers: answerRecord(requests.get(forwarder.id) ?? [], now),
      orders: booked.length,
      ordersNotBooked: theirs.length - booked.length,
      invoices: invoiceRecord(booked, policy),
      deliveries: deliveryRecord(booked),
    };
    return { ...forwarder, record, lastMail: lastMails.get(forwarder.id) ?? null };
  });
}

/** One shared quote makes a thread on each of its cases, so those are counted apart. */
const latestRequests = sql`(
  select latest.* from forwarders, lateral (
    (select id, case_id, forwarder_id, record from rfqs
     where forwarder_id = forwarders.id and not is_order_thread
     order by position desc limit ${requestsOnRecordMax})
    union all
    (select id, case_id, forwarder_id, record from rfqs
     where forwarder_id = forwarders.id and is_order_thread
       and exists (select from outgoing_mail where rfq_id = rfqs.id)
     order by position desc limit ${requestsOnRecordMax})
  ) as latest
) as rfq`;

/** An address that has been corrected since starts afresh. */
async function lastMailByForwarder(db: Database): Promise<Map<string, LastMail>> {
  const { rows } = await sql<LastMail & { id: string }>`
    select distinct on (forwarder_id) forwarder_id as id,
           mail.record ->> 'status' as status, mail.record ->> 'statusSince' as at
    from ${latestRequests}
    join forwarders on forwarders.id = rfq.forwarder_id
    join outgoing_mail as mail on mail.rfq_id = rfq.id
    where mail.record ->> 'to' = forwarders.email
      and mail.record ->> 'status' in (${sql.join(triedStatuses)})
      and (mail.record ->> 'status' <> 'waiting' or mail.is_undelivered)
    order by forwarder_id, at desc, mail.position desc
  `.execute(db);
  return new Map(rows.map(({ id, ...mail }) => [id, mail]));
}

async function pastRequests(db: Database) {
  const { rows } = await sql<PastRequest & { forwarderId: string }>`
    select forwarder_id as "forwarderId",
           rfq.record #>> '{asked,at}' as "askedAt",
           rfq.record ->> 'replyBy' as "replyBy",
           (select min(record ->> 'statusSince') from outgoing_mail
            where rfq_id = rfq.id
              and record ->> 'purpose' = 'request' and record ->> 'status' = 'sent') as "sentAt",
           heard.*
    from ${latestRequests}, lateral (
      select count(*) filter (where record ->> 'kind' = 'bounce') > 0 as "isBounced",
             min(record ->> 'receivedAt') filter (where is_answer) as "answeredAt"
      from replies where rfq_id = rfq.id and record ->> 'orderId' is null
    ) as heard
  `.execute(db);
  return rows;
}

/** The orders that came of those requests, and that the forwarder has had and answered. */
async function pastOrders(db: Database) {
  const { rows } = await sql<PastOrder & { forwarderId: string }>`
    select forwarder_id as "forwarderId", ordered.*
    from ${latestRequests}, lateral (
      select bookings.record as booking, shipments.record as shipment
      from cases
      join shipments on shipments.reference = cases.shipment_reference
      join bookings on bookings.shipment_reference = cases.shipment_reference
      join options on options.id = bookings.record #>> '{action,optionId}'
      where cases.id = rfq.case_id and bookings.status in ('booked', 'declined', 'not_booked', 'cancelled')
        and options.record #>> '{byMail,rfqId}' = rfq.id
      -- This keeps the planner to the indexes, from each request outwards.
      offset 0
    ) as ordered
  `.execute(db);
  return rows;
}
