export const tracking = `
  create table tracking_messages (
    id text collate "C" primary key,
    position bigint generated always as identity unique,
    status text not null
      check (status in ('received', 'read', 'ignored', 'unreadable', 'dismissed')),
    record jsonb not null,
    body bytea not null,
    heard_from_at timestamptz not null default clock_timestamp()
  );
  create index tracking_messages_unfinished on tracking_messages (status, position)
    where status in ('received', 'unreadable');
  create trigger raw_messages_are_kept before update of body or delete or truncate
    on tracking_messages for each statement execute function refuse_rewrite();

  create table tracking_events (
    id text collate "C" primary key,
    position bigint generated always as identity,
    status text not null
      check (status in ('attached', 'unmatched', 'ambiguous', 'test', 'dismissed')),
    keys text[] collate "C" not null,
    decision jsonb,
    record jsonb not null
  );
  -- With fastupdate, each key looked up would scan every event added since the last vacuum.
  create index tracking_events_by_key on tracking_events using gin (keys) with (fastupdate = off);
  create index tracking_events_aside on tracking_events (status, position)
    where status <> 'attached';

  -- Events that name the same identifiers wait together, and are decided together.
  create view tracking_threads as
    select status, count(*)::integer as size,
      (array_agg(id order by position desc))[1:200] as event_ids,
      lpad((9000000000000000 - max(position))::text, 16, '0') collate "C" as newest_first
    from tracking_events where status <> 'attached'
    group by status, keys, case when keys = '{}' then id end;

  -- The empty booking id is the shipment's own journey. Any other is a recovery leg.
  create table tracking_links (
    shipment_reference text collate "C" not null,
    event_id text collate "C" not null,
    booking_id text collate "C" not null,
    primary key (shipment_reference, event_id)
  );
  create index tracking_links_of_event on tracking_links (event_id);

  create table tracking_keys (
    key text collate "C" not null,
    shipment_reference text collate "C" not null,
    primary key (key, shipment_reference)
  );

  -- A leg is tracked from its receipt, so one that is new or has changed is work to do.
  alter table bookings add column tracked_receipt text;
  create index bookings_to_track on bookings (shipment_reference)
    where status = 'booked' and tracked_receipt is distinct from md5(record ->> 'receipt');
`;
