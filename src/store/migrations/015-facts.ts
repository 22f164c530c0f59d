const recordTables = [
  "shipments",
  "cases",
  "options",
  "proposals",
  "bookings",
  "policies",
  "invoices",
];

/** `v` is the version of a row's record. `upgrade.ts` brings shipments of version 1 forward. */
const versions = recordTables.map(
  (table) => `
    alter table ${table} add column v smallint not null default 1;
    alter table ${table} alter column v set default 2;`,
);

export const facts = `
  ${versions.join("")}
  create index shipments_to_upgrade on shipments (reference) where v = 1;

  alter table shipments
    drop column listed_in,
    add column listed_in text[] not null default '{}',
    add column is_undone boolean not null default false,
    add column lane text,
    add column lane_onward jsonb,
    add column onward_days_taken integer,
    add column delivered_on date;
  create index shipments_under_way on shipments (reference) where is_under_way;
  create index shipments_on_lane on shipments (lane, delivered_on) where lane is not null;

  alter table workspace add column onward_times jsonb;

  -- What an import said of each shipment, repeats included, for as long as it can be undone.
  create table import_chunks (
    position bigint generated always as identity primary key,
    import_id text not null references imports,
    shipment_references text[] collate "C" not null,
    said jsonb not null
  );
  create index import_chunks_of_import on import_chunks (import_id);
  create index import_chunks_listing on import_chunks using gin (shipment_references)
    with (fastupdate = off);

  update imports set summary = '{"casesWorsened": 0, "casesClosed": 0}' || summary;
  create index imports_of_feed on imports ((summary #>> '{feed,id}'), position);

  -- Null where a webhook or a folder has brought the event, so that no undo takes it away.
  alter table tracking_events add column import_ids text[];
  create index tracking_events_of_import on tracking_events using gin (import_ids)
    with (fastupdate = off) where import_ids is not null;

  update tracking_events set record = record || '{"isReturn": true}'
  where lower(concat(record ->> 'format', ' ', record ->> 'code')) in (
      'x12-214 a3', 'x12-315 3', 'iftsta 82', 'easypost return_to_sender', 'shippo returned')
    or lower(concat(record ->> 'format', ' ', record ->> 'reasonCode')) in (
      'x12-214 bt', 'easypost return', 'shippo return_to_sender',
      'aftership exception_010', 'aftership exception_011');
`;
