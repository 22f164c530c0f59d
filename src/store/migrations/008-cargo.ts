export const cargo = `
  create table remembered_cargo (
    subject text primary key,
    parts jsonb not null
  );

  create table carrier_notifications (
    connector text not null,
    digest text not null,
    booking_id text collate "C" not null references bookings,
    received_at timestamptz not null,
    body bytea not null,
    primary key (connector, digest)
  );

  create index bookings_by_handle on bookings using gin ((record #> '{dispatch,handles}'))
    with (fastupdate = off);
  create index bookings_by_carrier_reference on bookings ((record #>> '{receipt,bookingReference}'));
`;
