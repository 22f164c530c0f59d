export const signIn = `
  create table company_accounts (
    user_id text primary key references users,
    issuer text not null,
    subject text not null,
    -- The provider and the app that the last sign-in came through.
    registration text not null,
    salt text not null,
    unique (issuer, subject)
  );

  -- The provider has vouched for these people, and they are being asked for their password.
  create table pending_identities (
    secret_hash text primary key,
    identity jsonb not null,
    expires_at timestamptz not null
  );

  alter table workspace
    add column passwords_off_for text,
    add column skipped_setup_steps jsonb not null default '[]';

  -- A workspace that has been served before is past its first run.
  update workspace
  set skipped_setup_steps = '["company", "sheet", "lateness", "approvers", "mail", "forwarders", "address"]'
  where exists (select from policies);
`;
