export const accounts = `
  alter table users add column access_issuers jsonb not null default '[]';
  alter table invitations add column seen_by jsonb not null default '[]';
  alter table password_attempts add column user_id text;

  -- Until now every link was handed to its maker, and the journal says who that was.
  update invitations set seen_by = jsonb_build_array(created_by) where created_by <> 'system';
  update users
  set access_issuers = jsonb_build_array(jsonb_build_object('id', latest.maker, 'how', latest.how))
  from (
    select distinct on (data ->> 'userId') data ->> 'userId' as user_id,
      data #>> '{invitation,createdBy}' as maker,
      case when count(*) over (partition by data ->> 'userId') > 1 then 'reset' else 'first_team' end
        as how
    from journal
    where stream = 'access' and type = 'invitation.accepted'
      and data #>> '{invitation,createdBy}' <> data ->> 'userId'
    order by data ->> 'userId', seq desc
  ) as latest
  where users.id = latest.user_id and latest.maker <> 'system';

  create table idempotency_keys (
    key_hash text primary key,
    attempt text not null,
    credential_hash text not null,
    request_hash text not null,
    answer bytea,
    created_at timestamptz not null default now()
  );
  create index idempotency_keys_by_age on idempotency_keys (created_at);

  create table write_probe (
    only_row boolean primary key default true check (only_row),
    at timestamptz not null
  );
`;
