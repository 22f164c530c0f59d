export const imports = `
  create table imports (
    id text primary key,
    position bigint generated always as identity unique,
    status text not null check (status in ('running', 'done', 'rejected')),
    summary jsonb not null,
    findings jsonb not null,
    heard_from_at timestamptz not null default clock_timestamp()
  );

  create index imports_running on imports (heard_from_at) where status = 'running';

  create table import_layouts (
    layout text primary key,
    remembered jsonb not null
  );
`;
