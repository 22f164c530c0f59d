/**
 * Positions are handed out before commit, so they appear out of order and with holes: "all after
 * the last one sealed" would skip entries. `unsealed` commits with each entry, and misses none.
 */
export const evidence = `
  create table unsealed (position bigint primary key);
  insert into unsealed select position from journal;

  create function await_sealing() returns trigger language plpgsql as $$
  begin
    insert into unsealed select position from added;
    return null;
  end $$;
  create trigger entries_await_sealing after insert on journal referencing new table as added
    for each statement execute function await_sealing();

  -- "hashes" is 32 bytes a level: the leaf's own hash, then each subtree that it completes.
  create table leaves (
    index bigint primary key check (index >= 0),
    position bigint not null unique,
    hashes bytea not null
  );
  create trigger leaves_are_append_only before update or delete or truncate on leaves
    for each statement execute function refuse_rewrite();

  create index journal_by_time on journal (at, position);
  create index journal_by_actor on journal (actor_id, at, position);
`;
