/**
 * The journal says which quote a file belongs to, and names it by its hash. The hash here is
 * generated from the bytes, so a file that was altered can no longer be found under that name.
 */
export const attachments = `
  create table attachments (
    sha256 text collate "C" generated always as (encode(sha256(body), 'hex')) stored primary key,
    body bytea not null
  );
  create trigger attachments_are_append_only before update or delete or truncate on attachments
    for each statement execute function refuse_rewrite();

  create index options_by_recency on options (position);
`;
