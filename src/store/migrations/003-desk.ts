/**
 * Each row keeps its domain record whole, exactly as the journal last saw it. The columns that
 * constraints rest on are generated from that record, so the two cannot disagree.
 */
export const desk = `
  create table workspace (
    is_only_row boolean primary key default true check (is_only_row),
    installation_id text not null default gen_random_uuid(),
    sending_paused boolean not null default false
  );
  insert into workspace default values;

  create table policies (
    version integer generated always as ((record ->> 'version')::integer) stored primary key,
    record jsonb not null
  );
  create trigger policies_are_append_only before update or delete or truncate on policies
    for each statement execute function refuse_rewrite();

  create table shipments (
    reference text collate "C" generated always as (record ->> 'reference') stored primary key,
    listed_in text generated always as (record ->> 'listedIn') stored,
    is_under_way boolean not null,
    missed_promise boolean not null,
    review_at timestamptz,
    record jsonb not null
  );
  create index shipments_under_way on shipments (listed_in) where is_under_way;
  create index shipments_missed on shipments (reference) where missed_promise;
  create index shipments_to_review on shipments (review_at) where review_at is not null;

  create sequence case_numbers;
  create table cases (
    id text collate "C" generated always as (record ->> 'id') stored primary key,
    shipment_reference text collate "C" not null references shipments
      generated always as (record ->> 'shipmentReference') stored,
    status text not null generated always as (record ->> 'status') stored
      check (status in ('detected', 'resolved', 'closed')),
    record jsonb not null
  );
  create index cases_of_shipment on cases (shipment_reference);
  create unique index one_open_case_a_shipment on cases (shipment_reference)
    where status <> 'closed';

  create table options (
    id text collate "C" generated always as (record ->> 'id') stored primary key,
    case_id text collate "C" not null references cases
      generated always as (record ->> 'caseId') stored,
    position bigint generated always as identity,
    record jsonb not null
  );
  create index options_of_case on options (case_id);
  create trigger options_are_append_only before update or delete or truncate on options
    for each statement execute function refuse_rewrite();

  create table proposals (
    id text collate "C" generated always as (record ->> 'id') stored primary key,
    case_id text collate "C" not null references cases
      generated always as (record #>> '{action,caseId}') stored,
    status text not null generated always as (record ->> 'status') stored
      check (status in ('pending', 'approved', 'denied')),
    digest text not null generated always as (record ->> 'digest') stored,
    idempotency_key text not null generated always as (record ->> 'idempotencyKey') stored,
    position bigint generated always as identity,
    record jsonb not null
  );
  create index proposals_of_case on proposals (case_id);
  create unique index one_open_card_an_action on proposals (digest) where status = 'pending';
  create unique index one_approval_a_key on proposals (idempotency_key) where status = 'approved';

  create function refuse_second_decision() returns trigger language plpgsql as $$
  begin
    raise exception 'proposal % is already %', old.id, old.status;
  end $$;
  create trigger decisions_are_final before update on proposals
    for each row when (old.status <> 'pending') execute function refuse_second_decision();

  create table bookings (
    id text collate "C" generated always as (record ->> 'id') stored primary key,
    shipment_reference text collate "C" not null references shipments
      generated always as (record #>> '{action,shipmentReference}') stored,
    case_id text collate "C" not null references cases
      generated always as (record ->> 'caseId') stored,
    proposal_id text collate "C" unique references proposals
      generated always as (record #>> '{authorization,proposalId}') stored,
    status text not null generated always as (record ->> 'status') stored,
    idempotency_key text not null unique generated always as (record ->> 'idempotencyKey') stored,
    wire_reference text not null unique generated always as (record ->> 'wireReference') stored,
    spend_month text not null generated always as (record #>> '{pricing,month}') stored,
    spend_minor bigint not null check (spend_minor >= 0),
    is_unsettled boolean not null,
    due_at timestamptz,
    position bigint generated always as identity,
    record jsonb not null,
    constraint booked_has_a_receipt check (status <> 'booked' or record -> 'receipt' <> 'null')
  );
  create index bookings_of_shipment on bookings (shipment_reference);
  create index bookings_by_month on bookings (spend_month) include (spend_minor);
  create index bookings_due on bookings (due_at) where due_at is not null;
  create index bookings_unsettled on bookings (id) where is_unsettled;
  -- A mismatch is left out: it is a fact about the carrier, and must always be recordable.
  create unique index one_booking_in_flight_a_shipment on bookings (shipment_reference)
    where status in ('authorized', 'sending', 'acknowledged', 'unknown');
`;
