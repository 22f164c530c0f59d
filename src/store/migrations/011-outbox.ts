/** One row for each message to each recipient. A channel is known only by its name. */
export const outbox = `
  create table outbox (
    id text collate "C" primary key,
    position bigint generated always as identity,
    channel text not null,
    recipient text,
    notice jsonb not null,
    expiring_option_id text collate "C" generated always as (notice ->> 'optionId') stored,
    status text not null default 'waiting'
      check (status in ('waiting', 'delivered', 'withdrawn')),
    attempts integer not null default 0,
    due_at timestamptz,
    ended_at timestamptz,
    remark text,
    sort_key text collate "C" not null
      generated always as (lpad((999999999999999 - position)::text, 15, '0')) stored,
    check ((status = 'waiting') = (due_at is not null)),
    check ((status = 'waiting') = (ended_at is null))
  );
  create index outbox_due on outbox (channel, due_at, position) where status = 'waiting';
  create index outbox_newest_first on outbox (status, sort_key);
  create index outbox_ended on outbox (ended_at) where ended_at is not null;
  create unique index outbox_warns_once on outbox (expiring_option_id, channel, recipient)
    nulls not distinct where expiring_option_id is not null;

  create table channel_health (
    channel text primary key,
    delivered_at timestamptz,
    error text,
    error_at timestamptz,
    is_failing boolean not null
  );
`;
