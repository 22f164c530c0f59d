/**
 * `invoices` are records. The other tables are what reports add up and invoices are matched by:
 * each row is written with its shipment or booking, in the same transaction.
 */
export const finance = `
  create table promises (
    shipment_reference text collate "C" not null,
    month text collate "C" not null,
    mode text,
    carrier text,
    origin text,
    destination text,
    lines integer not null,
    days_late integer,
    due_at timestamptz,
    constraint delivered_or_due check ((days_late is null) <> (due_at is null))
  );
  create index promises_of_shipment on promises (shipment_reference);
  create index promises_by_month on promises (month);

  create table recoveries (
    booking_id text collate "C" primary key references bookings,
    sort_key text collate "C" not null unique,
    month text collate "C" not null,
    cause text not null,
    loss_avoided_minor bigint,
    provider text not null,
    customers jsonb not null,
    spent_minor bigint not null check (spent_minor >= 0),
    held_minor bigint not null check (held_minor >= 0),
    invoicing text not null,
    difference_minor bigint not null,
    is_booked boolean not null,
    promise_kept boolean,
    words text not null
  );
  create index recoveries_by_month on recoveries (month);
  create index recoveries_by_invoicing on recoveries (invoicing, sort_key);

  create table booking_references (
    key text collate "C" not null,
    booking_id text collate "C" not null references bookings,
    is_new boolean not null default true,
    primary key (key, booking_id)
  );
  create index booking_references_new on booking_references (key) where is_new;

  create table invoices (
    id text collate "C" generated always as (record ->> 'id') stored primary key,
    status text not null generated always as (record ->> 'status') stored
      check (status in ('matched', 'unmatched', 'dismissed')),
    booking_id text collate "C" references bookings
      generated always as (record ->> 'bookingId') stored,
    identity text collate "C" not null,
    reference_key text collate "C" not null,
    sort_key text collate "C" not null unique,
    words text not null,
    record jsonb not null,
    constraint matched_has_a_booking check ((status = 'matched') = (booking_id is not null))
  );
  create unique index one_amount_an_invoice on invoices (identity) where status <> 'dismissed';
  create index invoices_by_identity on invoices (identity);
  create index invoices_by_status on invoices (status, sort_key);
  create index invoices_of_booking on invoices (booking_id) where booking_id is not null;
  create index invoices_waiting on invoices (reference_key) where status = 'unmatched';
`;
