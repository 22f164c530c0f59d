/** What lists are ordered, filtered and searched by. Every row can be made again from its case. */
export const queue = `
  create table queue (
    case_id text collate "C" primary key references cases,
    shipment_reference text collate "C" not null,
    status text not null,
    stage text not null,
    sort_key text collate "C" not null unique,
    is_snoozed boolean not null,
    owner_id text,
    exceptions text[] not null,
    incident text collate "C",
    units bigint not null,
    loss_minor bigint,
    approvers jsonb not null,
    words tsvector not null,
    policy_version integer not null,
    review_at timestamptz
  );
  create index queue_of_shipment on queue (shipment_reference);
  create index queue_by_status on queue (status, sort_key);
  create index queue_needing_attention on queue (is_snoozed, sort_key) where stage <> 'done';
  create index queue_of_owner on queue (owner_id, sort_key) where owner_id is not null;
  create index queue_of_incident on queue (incident, sort_key) where incident is not null;
  create index queue_awaiting_approval on queue (sort_key) where approvers <> '[]';
  create index queue_by_policy on queue (policy_version) where stage <> 'done';
  create index queue_to_review on queue (review_at) where review_at is not null;
  create index queue_words on queue using gin (words) with (fastupdate = off);
`;
