// Each journal entry as one sentence in the desk's words. Entries are years old and of any release,
// so a sentence reads only what it needs, and does without what is missing.

import type { Booking } from "../booking/booking.ts";
import type { BookingStatus, CancellationStatus } from "../booking/lifecycle.ts";
import type { EntryData, JournaledCase } from "../case/entries.ts";
import type { Action } from "../decision/action.ts";
import type { FactChange } from "../facts/statement.ts";
import { formatMoney, type Money } from "../money.ts";
import { counted } from "../text.ts";
import { formatInstant } from "../time.ts";

/** What sentences read of an entry's data. Which of these it has depends on its type. */
export interface EntryFacts extends EntryData {
  user?: { name: string; role: string };
  userId?: string;
  token?: { name: string; userId: string };
  invitation?: { email: string | null; role: string };
  forwarder?: { name: string };
  import?: { fileName: string };
  file?: { name: string };
  sharedQuote?: { terms: { provider: string } };
  presentation?: { total: Money; cards: unknown[] };
  absence?: { deputy: string | null; lastDay: string | null };
  facts?: FactChange;
  reason?: string | null;
}

export interface ToldEntry {
  type: string;
  data: EntryFacts;
  /** The name of whoever acted. */
  who: string;
  /** The reference of the shipment that it is about. */
  shipment: string | null;
  /** The desk's own statements in it. Outside text is never among them. */
  statements: string[];
  /** Names by id, for those that `usersNamedIn` lists. */
  names: Map<string, string>;
}

export function usersNamedIn({ token, userId }: EntryFacts): string[] {
  return [token?.userId, userId].filter((id) => typeof id === "string");
}

type Entry = Omit<ToldEntry, "shipment"> & { shipment: string };
type Wording = (entry: Entry) => string;

/** "USD 4,200", with cents only where there are any. */
const amount = (money: Money) => formatMoney(money).replace(/\.0+$/, "");
/** "Air" as "by air", and "LCL" as it is. */
const by = (mode: string) =>
  `by ${mode.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}`;
const spaced = (code: string) => code.replace(/[._]/g, " ");

function purchase(action: Action | undefined): string {
  if (!action) return "a recovery";
  if (action.kind === "cancel") return `cancelling booking ${action.bookingReference}`;
  return `${amount(action.cost)} ${by(action.mode)}`;
}

function quote({ option }: EntryFacts): string {
  if (!option) return "a quote";
  return `${option.provider}'s quote of ${amount(option.cost)} ${by(option.mode)}`;
}

const endings: Partial<Record<string, string>> = {
  delivered: "the goods were delivered",
  back_on_time: "it is back on time",
  accepted: "the delay was accepted",
  cancelled: "the shipment was cancelled",
  undone: "its import was undone",
  picked_up: "the container was picked up",
  empty_returned: "the empty container was returned",
  invoice_only: "it only holds an invoice",
};

function standing(current: JournaledCase | undefined): string {
  if (!current) return "changed";
  const { status, closedBecause, risk, freeTime } = current;
  if (closedBecause) return `is closed: ${endings[closedBecause] ?? spaced(closedBecause)}`;
  if (current.unsettled) return "has an order that is not settled yet";
  if (current.isKeptForClaim) return "is open for a claim";
  if (status === "resolved") return "is resolved";
  if (risk.units === 0 && freeTime) return "is open, as free time is running out";
  return `is open, with ${counted(risk.units, "unit")} at risk`;
}

const onCases: Record<string, Wording> = {
  "case.opened": ({ shipment, data }) => `A new case for ${shipment} ${standing(data.case)}`,
  "case.updated": ({ shipment, data }) => `The case for ${shipment} ${standing(data.case)}`,
  "case.reopened": ({ who, shipment }) => `${who} reopened the case for ${shipment}`,
  "case.upgraded": ({ shipment }) => `The case for ${shipment} was carried over in an upgrade`,
  "case.assigned": ({ who, shipment, data }) => {
    const owner = data.case?.owner?.name;
    if (!owner) return `${who} left the case for ${shipment} with no owner`;
    return owner === who
      ? `${who} took the case for ${shipment}`
      : `${who} gave the case for ${shipment} to ${owner}`;
  },
  "case.snoozed": ({ who, shipment, data }) => {
    const until = data.case?.snooze?.until;
    return until
      ? `${who} snoozed the case for ${shipment} until ${formatInstant(until)}`
      : `${who} woke the case for ${shipment}`;
  },
  "case.attached": ({ who, shipment }) => `${who} added a document to the case for ${shipment}`,
  "case.attachment_removed": ({ who, shipment }) =>
    `${who} removed a document from the case for ${shipment}`,
  "option.added": ({ who, shipment, data }) => `${who} added ${quote(data)} for ${shipment}`,
  "option.withdrawn": ({ who, shipment, data }) => `${who} withdrew ${quote(data)} for ${shipment}`,
  "option.attached": ({ who, shipment }) => `${who} attached a file to a quote for ${shipment}`,
  "option.attachment_removed": ({ who, shipment }) =>
    `${who} removed a file from a quote for ${shipment}`,
  "proposal.presented": ({ who, shipment, data }) =>
    `${who} asked for approval of ${purchase(data.proposal?.action)} for ${shipment}`,
  "proposal.challenged": ({ shipment, data }) =>
    `The agent checked the proposal of ${purchase(data.proposal?.action)} for ${shipment}`,
  "proposal.approved": ({ who, shipment, data }) =>
    `${who} approved ${purchase(data.proposal?.action)} for ${shipment}`,
  "proposal.denied": ({ who, shipment, data }) =>
    `${who} denied ${purchase(data.proposal?.action)} for ${shipment}`,
  "agent.started": ({ who, shipment }) => `${who} handed the case for ${shipment} to the agent`,
  "agent.asked_again": ({ who, shipment }) =>
    `${who} let the agent ask again for approval for ${shipment}`,
  "agent.drafted": ({ shipment }) =>
    `The agent drafted a message about ${shipment}, and sent nothing`,
  "agent.filed": ({ shipment }) => `The agent filed its write-up for ${shipment}`,
  "mail.written": ({ who, shipment, data }) =>
    `${who} wrote to ${data.mail?.message?.to ?? "somebody"} about ${shipment}`,
  "mail.received": ({ shipment }) => `A reply about ${shipment} came in`,
};

/** These say more in their statements, which are shown with the sentence. */
const withStatements: Record<string, Wording> = {
  "case.noted": ({ who, shipment }) => `${who} added a note to the case for ${shipment}`,
  "case.commented": ({ who, shipment }) => `${who} commented on ${shipment}`,
  "mail.updated": ({ shipment }) => `There is news of a message about ${shipment}`,
  "claim.started": ({ who, shipment }) => `${who} started a claim for ${shipment}`,
  "claim.described": ({ who, shipment }) => `${who} filled in the claim for ${shipment}`,
  "claim.written": ({ who, shipment }) => `${who} wrote a letter on the claim for ${shipment}`,
  "claim.sent": ({ who, shipment }) => `${who} recorded what was sent on the claim for ${shipment}`,
  "claim.paid": ({ who, shipment }) => `${who} recorded a payment on the claim for ${shipment}`,
  "claim.payment_corrected": ({ who, shipment }) =>
    `${who} corrected a payment on the claim for ${shipment}`,
  "claim.payment_removed": ({ who, shipment }) =>
    `${who} removed a payment from the claim for ${shipment}`,
  "claim.ended": ({ who, shipment }) => `${who} closed the claim for ${shipment}`,
  "claim.reopened": ({ who, shipment }) => `${who} reopened the claim for ${shipment}`,
  "cost.noted": ({ who, shipment }) => `${who} made an entry on the costs of ${shipment}`,
  "cost.withdrawn": ({ who, shipment }) => `${who} took back an entry on the costs of ${shipment}`,
  "dispute.opened": ({ who, shipment }) => `${who} disputed an invoice for ${shipment}`,
  "dispute.updated": ({ shipment }) => `There is news of a disputed invoice for ${shipment}`,
  "shipment.recorded": ({ who, shipment, data }) =>
    `${who} ${data.importId ? "imported" : "entered"} details of ${shipment}`,
  "shipment.corrected": ({ who, shipment }) => `${who} added or changed details of ${shipment}`,
  "shipment.revised": ({ who, shipment }) => `${who} corrected ${shipment}`,
  "shipment.reported": ({ who, shipment }) => `${who} reported news of ${shipment}`,
  "shipment.tracked": ({ shipment }) => `Tracking of ${shipment} was brought up to date`,
  "shipment.ended": ({ who, shipment }) => `${who} marked ${shipment} as delivered or cancelled`,
  "shipment.accepted": ({ who, shipment }) => `${who} accepted the delay of ${shipment}`,
  "shipment.undone": ({ who, shipment }) => `${who} undid what an import said of ${shipment}`,
  "shipment.upgraded": ({ shipment }) => `${shipment} was carried over in an upgrade`,
};

/** An unknown outcome is never told as a failure. */
const outcomes: Record<BookingStatus | CancellationStatus, string> = {
  authorized: "it has not gone out yet",
  refused: "nothing was sent",
  sending: "it is on its way",
  acknowledged: "it is not confirmed yet",
  unknown: "nobody knows yet whether it went through",
  declined: "they said no",
  booked: "it is booked",
  not_booked: "it is not booked",
  mismatch: "their records differ from what was approved",
  cancelled: "it is cancelled",
  confirmed: "the booking is cancelled",
  not_cancelled: "the booking stands",
};

interface OrderEntry {
  who: string;
  carrier: string;
  /** "the order of USD 4,200 by air for SH-1041", or "the cancellation of …". */
  order: string;
  outcome: string;
}

/** By what follows "booking." or "cancellation." in the type. */
const onOrders: Record<string, (entry: OrderEntry) => string> = {
  authorized: ({ who, order }) => `${who}'s approval cleared ${order} to go out`,
  sending: ({ order, carrier }) => `Exception Commander began to send ${carrier} ${order}`,
  resending: ({ order, carrier }) => `Exception Commander repeated to ${carrier} ${order}`,
  resend_barred: ({ order }) => `${order} will not be sent again`,
  held: ({ order }) => `${order} is waiting for a check before it goes out`,
  released: ({ order }) => `${order} is no longer held back`,
  cleared: ({ who, order, carrier }) => `${who} checked with ${carrier}, and cleared ${order}`,
  refused: ({ order }) => `The approval of ${order} no longer held, so nothing was sent`,
  taken: ({ who, order, carrier }) => `${who} undertook to send ${carrier} ${order}`,
  replied: ({ order, carrier, outcome }) => `After sending ${carrier} ${order}, ${outcome}`,
  looked_up: ({ order, carrier, outcome }) => `${carrier} was asked about ${order}: ${outcome}`,
  notified: ({ order, carrier }) => `${carrier} said that it has news of ${order}`,
  answered: ({ who, order, carrier, outcome }) =>
    `${who} recorded ${carrier}'s answer to ${order}: ${outcome}`,
  bounced: ({ order, carrier }) => `The e-mail to ${carrier} with ${order} bounced`,
  presumed_lost: ({ order, outcome }) => `No reply was recorded to ${order}: ${outcome}`,
  not_confirmed: ({ order, outcome }) => `No confirmation of ${order} came in time: ${outcome}`,
  history_lost: ({ order, outcome }) => `Records were lost after ${order} was approved: ${outcome}`,
  attested: ({ who, order, outcome }) => `${who} vouched for what became of ${order}: ${outcome}`,
  settled: ({ who, order, outcome }) => `${who} settled a difference over ${order}: ${outcome}`,
  found: ({ order, carrier }) => `${carrier} was found to hold ${order} already`,
  made_outside: ({ who, order }) => `${who} recorded that ${order} was placed without approval`,
  corrected: ({ who, order }) => `${who} corrected the record of ${order}`,
  withdrawn: ({ who, order }) => `${who} withdrew ${order}`,
  variance_recorded: ({ who, order }) => `${who} recorded a charge or credit on ${order}`,
  variance_corrected: ({ who, order }) => `${who} corrected a charge or credit on ${order}`,
  variance_withdrawn: ({ who, order }) => `${who} withdrew a charge or credit on ${order}`,
  eta_reported: ({ who, order }) => `${who} gave a new ETA for ${order}`,
  arrival_recorded: ({ who, order }) => `${who} said when the goods came on ${order}`,
  refund_recorded: ({ who, order }) => `${who} recorded what is refunded after ${order}`,
  invoiced: ({ who, order }) => `${who} matched an invoice to ${order}`,
  invoice_unmatched: ({ who, order }) => `${who} took an invoice off ${order}`,
  invoice_dismissed: ({ who, order }) => `${who} dismissed an invoice for ${order}`,
  invoices_final: ({ who, order }) => `${who} said that no more invoices will come for ${order}`,
  invoices_reopened: ({ who, order }) => `${who} said that more invoices may come for ${order}`,
  credit_notes_explained: ({ who, order }) => `${who} explained the credit notes on ${order}`,
  upgraded: ({ order }) => `${order} was carried over in an upgrade`,
  restated: ({ order }) => `The cost of ${order} was added up again`,
};

function orderSentence({ type, who, shipment }: Entry, booking: Booking): string | undefined {
  const [subject, event = ""] = type.split(".");
  const cancellation = subject === "cancellation" ? booking.cancellations.at(-1) : undefined;
  const order = cancellation
    ? `the cancellation of booking ${cancellation.action.bookingReference} for ${shipment}`
    : `the order of ${purchase(booking.action)} for ${shipment}`;
  const outcome = outcomes[(cancellation ?? booking).status];
  const sentence = onOrders[event]?.({ who, order, outcome, carrier: booking.action.provider });
  return sentence?.replace(/^the /, "The ");
}

const user = ({ data, names }: Entry) =>
  data.user?.name ?? names.get(data.userId ?? data.token?.userId ?? "") ?? "somebody";
const token = (entry: Entry) => `${user(entry)}'s API token “${entry.data.token?.name}”`;
const invited = ({ data }: Entry) => data.invitation?.email ?? "the first admin";
const file = ({ data }: Entry) => data.import?.fileName ?? data.file?.name ?? "a file";
const sharedQuote = ({ data }: Entry) =>
  `${data.sharedQuote?.terms.provider}'s quote for several shipments`;

function plan({ data: { presentation } }: Entry): string {
  if (!presentation) return "a plan";
  return `a plan of ${amount(presentation.total)} for ${counted(presentation.cards.length, "case")}`;
}

function absence(entry: Entry): string {
  const { deputy, lastDay } = entry.data.absence ?? {};
  const where = lastDay ? `is away until ${lastDay}` : "is here";
  return `${entry.who} said that ${user(entry)} ${where}, with ${deputy ?? "nobody"} as deputy`;
}

/** The first statement of a change to the settings says it all, but for who made it. */
const setting: Wording = ({ who, statements: [first = "Changed a setting."] }) =>
  `${who} ${first.charAt(0).toLowerCase()}${first.slice(1, -1)}`;

const onTheWorkspace: Record<string, Wording> = {
  "user.added": (e) => `${e.who} added ${user(e)} as ${e.data.user?.role}`,
  "user.role_changed": (e) => `${e.who} changed ${user(e)}'s role to ${e.data.user?.role}`,
  "user.disabled": (e) => `${e.who} disabled ${user(e)}'s account`,
  "user.enabled": (e) => `${e.who} enabled ${user(e)}'s account`,
  "user.renamed": (e) => `${user(e)} chose the name that they go by`,
  "user.password_set": (e) => `${user(e)} set a password`,
  "user.password_removed": (e) => `${e.who} removed ${user(e)}'s password`,
  "user.access_confirmed": (e) => `${e.who} confirmed that only ${user(e)} can use their account`,
  "user.company_account_connected": (e) => `${user(e)} connected their company account`,
  "user.company_account_removed": (e) => `${e.who} disconnected ${user(e)}'s company account`,
  "user.restated": (e) => `${user(e)}'s role was put on record again`,
  "passwords.turned_off": (e) => `${e.who} turned passwords off, leaving only company sign-in`,
  "passwords.turned_on": (e) => `${e.who} turned passwords back on`,
  "access.held": () => "Accounts were held after a restore, until an admin lets them back in",
  "access.readmitted": (e) => `${e.who} let ${user(e)} back in`,
  "invitation.created": (e) => `${e.who} made a link to join for ${invited(e)}`,
  "invitation.revoked": (e) => `${e.who} withdrew the link to join for ${invited(e)}`,
  "invitation.accepted": (e) => `${e.who} used their link to join`,
  "token.created": (e) => `${e.who} created ${token(e)}`,
  "token.revoked": (e) => `${e.who} revoked ${token(e)}`,
  "token.handed_over": (e) => `${e.who} handed over ${token(e)}`,
  "import.started": (e) => `${e.who} began to import ${file(e)}`,
  "import.finished": (e) => `${e.who} imported ${file(e)}`,
  "import.rejected": (e) => `${e.who} tried to import ${file(e)}, which was refused`,
  "import.interrupted": (e) => `The import of ${file(e)} was interrupted`,
  "import.undone": (e) => `${e.who} undid an import`,
  "invoices.imported": (e) => `${e.who} imported invoices from ${file(e)}`,
  "invoices.entered": (e) => `${e.who} entered an invoice`,
  "invoices.corrected": (e) => `${e.who} corrected an invoice`,
  "invoices.matched": () => "Invoices were matched to their bookings",
  "invoices.assigned": (e) => `${e.who} chose the booking for an invoice`,
  "invoices.dismissed": (e) => `${e.who} dismissed an invoice`,
  "inbox.assigned": (e) => `${e.who} chose the shipment for unmatched tracking updates`,
  "inbox.dismissed": (e) => `${e.who} dismissed unmatched tracking updates`,
  "inbox.message_dismissed": (e) => `${e.who} dismissed a tracking message that was unreadable`,
  "inbox.code_explained": (e) => `${e.who} said what a carrier's status code means`,
  "forwarder.added": (e) => `${e.who} added the forwarder ${e.data.forwarder?.name}`,
  "forwarder.changed": (e) => `${e.who} changed the forwarder ${e.data.forwarder?.name}`,
  "shared_quote.entered": (e) => `${e.who} entered ${sharedQuote(e)}`,
  "shared_quote.withdrawn": (e) => `${e.who} withdrew ${sharedQuote(e)}`,
  "plan.presented": (e) => `${e.who} asked for approval of ${plan(e)}`,
  "plan.approved": (e) => `${e.who} approved ${plan(e)}`,
  "plan.denied": (e) => `${e.who} denied ${plan(e)}`,
  "setting.added": setting,
  "setting.changed": setting,
  "setting.removed": setting,
  "absence.changed": absence,
  "policy.enacted": (e) => `${e.who} set the spending policy`,
  "policy.restated": () => "The spending policy was put on record again, unchanged",
  "item_defaults.changed": (e) => `${e.who} changed the usual weights and sizes of items`,
  "onward_times.changed": (e) => `${e.who} changed the days allowed from port to door`,
  "costs.repriced": (e) =>
    `${e.who} had past months' costs worked out again by the policy of the day`,
  "tariffs.changed": (e) => `${e.who} changed the demurrage and detention tariffs`,
  "claim_terms.changed": (e) => `${e.who} changed the terms for claims`,
  "sending.paused": (e) => `${e.who} paused the sending of orders`,
  "sending.resumed": (e) => `${e.who} resumed the sending of orders`,
  "downtime.explained": (e) => `${e.who} confirmed that the server had only been switched off`,
  "backup.started": (e) => `${e.who} started a backup`,
  "journal.salting_began": () => "The journal began to seal each entry with a secret of its own",
  "journal.padded": () => "A blank entry was added, to keep the older entries private",
  "gap.found": () => "Part of the journal was found to be missing",
  "gap.reconciled": (e) => `${e.who} checked a gap in the journal against the carriers' records`,
  "key.introduced": () => "A key began to sign the journal",
  "key.replaced": () => "The key that signs the journal was replaced",
};

/** A type with no wording yet is told by its name: "load.weighed" as "Dana recorded “load weighed”". */
function byItsName({ type, who, shipment }: ToldEntry): string {
  return `${who} recorded “${spaced(type)}”${shipment ? ` for ${shipment}` : ""}`;
}

export function describeEntry(told: ToldEntry): { sentence: string; note: string | null } {
  const { type, data, statements } = told;
  // Mail about no one shipment is on a request that several share.
  const entry = { ...told, shipment: told.shipment ?? "several shipments" };
  const isOnOrder = /^(booking|cancellation)\./.test(type);
  const whole =
    isOnOrder && data.booking
      ? orderSentence(entry, data.booking)
      : (onCases[type] ?? onTheWorkspace[type])?.(entry);
  // After its first, a setting's statements list the cards and orders that the change affected.
  const effects = type.startsWith("setting.") ? statements.slice(1).join(" ") : "";
  const correction = type.endsWith("corrected") ? statements.join(" ") : "";
  if (whole) return { sentence: `${whole}.`, note: effects || correction || reasonIn(told) };

  // A change to a shipment's facts is journaled twice, and its case's entry has the statements.
  if (type.startsWith("shipment.") && !data.evidence && data.revision === undefined) {
    return { sentence: `What is known of ${entry.shipment} changed.`, note: topicsOf(data.facts) };
  }
  const opening = withStatements[type]?.(entry) ?? byItsName(told);
  return { sentence: `${opening}.`, note: statements.join(" ") || reasonIn(told) };
}

function topicsOf(facts: FactChange | undefined): string | null {
  const topics = (facts?.stated ?? []).flatMap(({ shipment, lines, containers, identifiers }) => [
    shipment?.eta !== undefined && "the ETA",
    shipment?.deliveredAt !== undefined && "the delivery",
    (shipment?.exception ?? shipment?.cleared) && "an exception",
    (shipment?.origin ?? shipment?.destination ?? shipment?.vessel) && "the route",
    lines && "the order lines",
    containers && "the containers",
    identifiers && "its references",
  ]);
  const named = new Set(topics.filter((topic) => typeof topic === "string"));
  return named.size > 0 ? `About ${new Intl.ListFormat("en-GB").format(named)}.` : null;
}

/** Why a person did it, in their own words. */
function reasonIn({ type, data }: ToldEntry): string | null {
  const { proposal, option } = data;
  const decision = type === "proposal.presented" ? proposal?.proposed : proposal?.decided;
  const reason = decision?.reason ?? option?.withdrawn?.reason ?? data.reason;
  return typeof reason === "string" && reason ? reason : null;
}
