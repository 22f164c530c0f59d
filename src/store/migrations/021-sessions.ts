/** A session is kept as a hash, so that reading the database signs nobody in. */
export const sessions = `
  create table sessions (
    secret_hash text primary key,
    user_id text not null references users,
    expires_at timestamptz not null
  );
  create index on sessions (user_id);
  insert into sessions
  select encode(sha256(convert_to(token, 'UTF8')), 'hex'), "userId", "expiresAt" from auth_sessions;

  create table passwords (user_id text primary key references users, hash text not null);
  insert into passwords select "userId", password from auth_accounts;

  create table cookie_prefix (
    only_row boolean primary key default true check (only_row),
    prefix text not null
  );
  insert into cookie_prefix (prefix)
  select 'scx-' || left(encode(sha256(convert_to(secret, 'UTF8')), 'hex'), 8) from cookie_secret;

  drop view auth_users;
  drop table auth_sessions, auth_accounts, cookie_secret;

  alter table users add column is_held boolean not null default false;

  -- The queue now lists who proposed each card, so these rows are due to be made again.
  update queue set review_at = to_timestamp(0) where approvers <> '[]';
`;
