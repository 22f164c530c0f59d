/**
 * Report rows that exist are marked stale, and are worked out again when the workspace opens. An
 * invoice number is unique for each carrier. An option may be withdrawn once, and never changes otherwise.
 */
export const corrections = `
  alter table recoveries
    add column is_withdrawn boolean not null default false,
    add column is_expected_late boolean not null default false,
    add column is_stale boolean not null default true;
  create index recoveries_stale on recoveries (booking_id) where is_stale;

  drop index one_amount_an_invoice;
  create unique index one_amount_an_invoice on invoices (identity, coalesce(record ->> 'provider', ''))
    where status <> 'dismissed';

  drop trigger options_are_append_only on options;
  create trigger options_are_append_only before delete or truncate on options
    for each statement execute function refuse_rewrite();
  create trigger options_are_only_withdrawn before update on options
    for each row when (new.record - 'withdrawn' <> old.record) execute function refuse_rewrite();
`;
