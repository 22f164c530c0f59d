/** Columns that hold a model's words are `json`, because `jsonb` cannot hold every string. */
export const agent = `
  create table agent_runs (
    id text generated always as (record ->> 'id') stored primary key,
    case_id text collate "C" not null references cases
      generated always as (record ->> 'caseId') stored,
    position bigint generated always as identity,
    record jsonb not null,
    session_asked_at timestamptz,
    session_id text unique,
    is_awake boolean not null default true,
    driver text,
    lease_until timestamptz,
    trouble text,
    ended_because text
  );
  create index agent_runs_of_case on agent_runs (case_id);
  create index agent_runs_awake on agent_runs (position) where is_awake;
  create unique index one_live_run_a_case on agent_runs (case_id) where ended_because is null;

  create table agent_events (
    run_id text not null references agent_runs,
    id text not null,
    position bigint generated always as identity,
    event json not null,
    primary key (run_id, id)
  );

  create table agent_requests (
    id bigint generated always as identity primary key,
    run_id text not null references agent_runs,
    record jsonb not null,
    status text not null default 'queued' check (status in ('queued', 'sending', 'sent', 'refused')),
    alike_before integer,
    problem text
  );
  create index agent_requests_of_run on agent_requests (run_id);

  create table agent_answers (
    run_id text not null references agent_runs,
    call_id text not null,
    proposal_id text collate "C" references proposals,
    ruling json,
    result json,
    primary key (run_id, call_id)
  );

  create table agent_files (
    run_id text not null references agent_runs,
    sha256 text not null,
    content bytea not null,
    primary key (run_id, sha256)
  );
`;
