export const trackers = `
  update tracking_events set record = record || '{"unknown": ["status"]}'
  where record ->> 'milestone' = 'unknown'
    and lower(record ->> 'code') not in ('', 'unknown', 'error', 'pending', 'expired');
  create index tracking_events_with_unknown_codes on tracking_events (position)
    where record -> 'unknown' is not null;

  create table code_meanings (
    source text not null,
    format text not null,
    kind text not null,
    code text not null,
    meaning text,
    given_by text not null,
    is_applied boolean not null,
    primary key (source, format, kind, code)
  );

  -- One row paces every server's calls to a tracker, and lets only one of them call at a time.
  create table trackers (
    name text primary key,
    coverage text not null,
    resumes_at timestamptz not null
  );

  create table tracking_requests (
    id text collate "C" primary key,
    tracker text not null,
    due_at timestamptz,
    record jsonb not null
  );
  create index tracking_requests_due on tracking_requests (tracker, due_at) where due_at is not null;

  create table tracking_request_links (
    shipment_reference text collate "C" not null,
    request_id text collate "C" not null,
    primary key (shipment_reference, request_id)
  );
  create index tracking_request_links_of_request on tracking_request_links (request_id);

  -- A shipment whose numbers, carrier, mode or dates are new or have changed is work to do.
  alter table shipments add column requested_for text;
  create index shipments_to_request on shipments (reference)
    where is_under_way and requested_for is distinct from md5(
      (record ->> 'identifiers') || coalesce(record ->> 'carrier', '') || coalesce(record ->> 'mode', '')
      || coalesce(record #>> '{eta,eta,iso}', '')
      || jsonb_path_query_array(record, '$.lines[*].promisedBy.iso')::text);
`;
