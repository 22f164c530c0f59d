import { randomBytes, randomInt } from "node:crypto";
import { splitUnits } from "../../domain/case/risk.ts";
import type { Change } from "../../domain/case/shipment-record.ts";
import type { FreightCargo, FreightMode } from "../../domain/freight/cargo.ts";
import { quotedGoodsOf } from "../../domain/freight/quoted-goods.ts";
import { isLocalUrl } from "../../domain/local-url.ts";
import { type Forwarder, usualModeOf } from "../../domain/mail/forwarder.ts";
import {
  askRefusal,
  type Rfq,
  type RfqTerms,
  reminderDue,
  replyByRefusal,
  replyWithinMs,
  rfqAlphabet,
  rfqsPerCaseMax,
  withoutCustomers,
} from "../../domain/mail/rfq.ts";
import type { AnyRfq } from "../../domain/mail/shared-rfq.ts";
import { reminderWording, requestWording } from "../../domain/mail/wording.ts";
import { conflict, invalid, Refused, refuseIf } from "../../domain/refusal.ts";
import { type Actor, actorOnRecord, permissionRefusal } from "../../domain/roles.ts";
import { counted } from "../../domain/text.ts";
import { endOf, type Instant, plusMs, type StatedTime } from "../../domain/time.ts";
import type { Database, Transaction } from "../../store/database.ts";
import { allForwarders, insertRfqs, rfqsBy } from "../../store/mail/forwarders.ts";
import { saveOutgoing } from "../../store/mail/outgoing.ts";
import { commit } from "../commit.ts";
import { type ShipmentContext, type TransactionContext, withShipment } from "../context.ts";
import { enteredBy } from "../entered-evidence.ts";
import type { MailServices, Services } from "../services.ts";
import { readCargoOfUnits } from "../shipments/cargo.ts";
import { caseIn } from "../situation.ts";
import { mailWritten, newMail } from "./write.ts";

export interface AskRequest {
  forwarderIds: string[];
  replyBy?: StatedTime;
  mode?: FreightMode;
  /** By default, all that are at risk. */
  units?: number;
  /** By default, what the shipment's facts give for those units. */
  cargo?: FreightCargo;
  note?: string;
}

/** Writes to each forwarder in a message of their own, and plans its one reminder. */
export function askForwarders(
  services: MailServices,
  actor: Actor,
  caseId: string,
  request: AskRequest,
) {
  refuseIf(permissionRefusal(actor, "contribute"));
  return withShipment(services, { kind: "case", id: caseId }, async (locked): Promise<Rfq[]> => {
    const { db, now } = locked;
    const replyBy = timeToReplyBy(locked, request.replyBy);
    const terms = await termsToAsk(locked, caseId, request);
    const forwarders = await chosenForwarders(db, request.forwarderIds);
    if ((await rfqsBy(db, "case_id", [caseId])).length + forwarders.length > rfqsPerCaseMax) {
      refuseIf(conflict("too_many_requests", `A case holds ${rfqsPerCaseMax} requests at most.`));
    }

    const parts = splitUnits(caseIn(locked, caseId).risk.exposures, terms.units).first;
    const goods = quotedGoodsOf(
      locked.record.shipment,
      parts.map(({ lineId }) => lineId),
    );
    const rfqs = forwarders.map(
      (forwarder): Rfq => ({
        ...newRequest(forwarder, actor, now),
        caseId,
        replyBy,
        terms: { ...terms, mode: request.mode ?? usualModeOf(forwarder) },
        goods,
        ...newLinks(services),
      }),
    );
    const changes: Change[] = [];
    for (const rfq of rfqs) changes.push(await writeRequest(locked, rfq));
    await commit(locked, actor.id, changes);
    return rfqs;
  });
}

export function timeToReplyBy({ services, now }: TransactionContext, given?: StatedTime): Instant {
  const replyBy = given ? endOf(given, services.timeZone) : plusMs(now, replyWithinMs);
  refuseIf(replyByRefusal(replyBy, now));
  return replyBy;
}

/** What a request on this case would tell a forwarder. */
export async function termsToAsk(
  context: ShipmentContext,
  caseId: string,
  request: Pick<AskRequest, "mode" | "units" | "cargo" | "note">,
): Promise<RfqTerms> {
  const { shipment } = context.record;
  const current = caseIn(context, caseId);
  refuseIf(askRefusal(current));

  const { mode = "air", units = current.risk.units, note = null } = request;
  const parts = splitUnits(current.risk.exposures, units).first;
  if (!parts[0] || units > current.risk.units) {
    const message = `Ask for ${counted(current.risk.units, "unit")} at most, since no more are at risk.`;
    throw new Refused(invalid("too_many_units", message, "units"));
  }
  const cargo = request.cargo ?? (await readCargoOfUnits(context.db, shipment, parts));
  const { origin = null, destination = null } = shipment;
  const neededBy = parts[0].promisedBy;
  return withoutCustomers({ mode, units, cargo, origin, destination, neededBy, note }, shipment);
}

export async function chosenForwarders(db: Database, ids: string[]): Promise<Forwarder[]> {
  const directory = await allForwarders(db);
  return [...new Set(ids)].map((id) => {
    const forwarder = directory.find((each) => each.id === id);
    if (forwarder && !forwarder.isRetired) return forwarder;
    const message = forwarder
      ? `${forwarder.name} is no longer asked.`
      : `There is no forwarder ${id}.`;
    throw new Refused(invalid("unknown_forwarder", message, "forwarderIds"));
  });
}

/** Stores a request with its message and its reminder, and returns the entry for the journal. */
export async function writeRequest(
  locked: TransactionContext<Transaction>,
  rfq: AnyRfq,
): Promise<Change> {
  const { timeZone } = locked.services;
  const thread = { caseId: rfq.caseId, rfqId: rfq.id, to: rfq.forwarder.email };
  const request = newMail(locked, {
    ...thread,
    purpose: "request",
    ...requestWording(rfq, timeZone),
  });
  const reminder = newMail(
    locked,
    {
      ...thread,
      purpose: "reminder",
      inReplyTo: request.messageId,
      ...reminderWording(rfq, timeZone),
    },
    reminderDue(rfq),
  );
  await insertRfqs(locked.db, [rfq]);
  await saveOutgoing(locked.db, request);
  await saveOutgoing(locked.db, reminder);

  const statement = `Asked ${rfq.forwarder.name} for a quote, as ${rfq.id}.`;
  return mailWritten(request, enteredBy(rfq.asked.by, statement), rfq);
}

export function newRequest({ id, name, email }: Forwarder, actor: Actor, at: Instant) {
  return {
    id: randomId("RFQ"),
    forwarder: { id, name, email },
    asked: { by: actorOnRecord(actor), at },
  };
}

export function newLinks(services: Pick<Services, "publicUrl" | "mailbox">) {
  return { token: newToken(), orderToken: newToken(), pageUrl: forwarderPageUrl(services) };
}

export function randomId(prefix: string): string {
  const letters = Array.from({ length: 8 }, () => rfqAlphabet[randomInt(rfqAlphabet.length)]);
  return `${prefix}-${letters.join("")}`;
}

/** Letters and digits alone, since mail programs end a link before a closing dash. */
function newToken(): string {
  return randomBytes(16).toString("hex");
}

/** A server that only its own machine can open has no link to give a forwarder elsewhere. */
export function forwarderPageUrl({ publicUrl, mailbox }: Pick<Services, "publicUrl" | "mailbox">) {
  if (!publicUrl || (isLocalUrl(publicUrl) && mailbox && !isLocalUrl(mailbox.endpoint)))
    return null;
  return `${publicUrl}/forwarder`;
}
