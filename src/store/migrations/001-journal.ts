export const journal = `
  create table journal (
    position bigint generated always as identity primary key,
    stream text not null,
    seq integer not null check (seq > 0),
    v smallint not null,
    at timestamptz not null,
    actor_id text not null,
    type text not null,
    data jsonb not null,
    unique (stream, seq)
  );

  create function refuse_rewrite() returns trigger language plpgsql as $$
  begin
    raise exception '% is append-only', tg_table_name;
  end $$;

  create trigger journal_is_append_only before update or delete or truncate on journal
    for each statement execute function refuse_rewrite();
`;
