/**
 * The default comes second, so that entries which were sealed without a salt stay without one. The
 * new entry stands between those and later ones, whose proofs would otherwise give an old one's hash.
 */
export const salts = `
  alter table journal add column salt uuid;
  alter table journal alter salt set default gen_random_uuid();

  insert into journal (stream, seq, v, at, actor_id, type, data)
  select 'workspace', coalesce((select max(seq) from journal where stream = 'workspace'), 0) + 1,
         2, at, 'system', 'journal.salting_began', '{}'
  from journal order by position desc limit 1;
`;
