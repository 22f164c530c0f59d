export const access = `
  create domain user_role as text
    check (value in ('viewer', 'operator', 'manager', 'admin', 'integration'));

  create table users (
    id text primary key,
    email text not null unique check (email = lower(email)),
    name text not null,
    role user_role not null,
    disabled boolean not null default false,
    created_at timestamptz not null default now()
  );

  create table invitations (
    id text primary key,
    secret_hash text not null unique,
    email text,
    role user_role not null check (role <> 'integration'),
    created_by text not null,
    expires_at timestamptz not null,
    closed_as text check (closed_as in ('accepted', 'revoked')),
    constraint only_the_first_admin_is_unnamed check (email is not null or role = 'admin')
  );

  create table api_tokens (
    id text primary key,
    secret_hash text not null unique,
    user_id text not null references users,
    name text not null,
    created_by text not null,
    created_at timestamptz not null default now(),
    revoked boolean not null default false
  );
  create index on api_tokens (user_id);

  create table cookie_secret (
    only_row boolean primary key default true check (only_row),
    secret text not null
  );

  -- The rest is better-auth's, under its column names. Its users are a view of ours, so it can
  -- neither add one nor sign in a program or a disabled person.
  create view auth_users as
    select id, name, email, true as "emailVerified", null::text as image,
           created_at as "createdAt", created_at as "updatedAt"
    from users
    where not disabled and role <> 'integration';

  create table auth_accounts (
    id text primary key,
    "userId" text not null unique references users,
    "accountId" text not null,
    "providerId" text not null,
    password text not null,
    "createdAt" timestamptz not null default now(),
    "updatedAt" timestamptz not null default now()
  );

  create table auth_sessions (
    id text primary key,
    "userId" text not null references users,
    token text not null unique,
    "expiresAt" timestamptz not null,
    "ipAddress" text,
    "userAgent" text,
    "createdAt" timestamptz not null,
    "updatedAt" timestamptz not null
  );
  create index on auth_sessions ("userId");
`;
