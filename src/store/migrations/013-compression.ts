/** Every step of a booking writes records of a few kilobytes, and LZ4 packs them several times faster. */
export const compression = `
  do $$ begin
    alter table journal alter data set compression lz4;
    alter table bookings alter record set compression lz4;
    alter table proposals alter record set compression lz4;
    alter table shipments alter record set compression lz4;
  exception when feature_not_supported then
    null; -- This PostgreSQL was built without it, and keeps its default.
  end $$;
`;
