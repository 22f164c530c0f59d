/**
 * The default comes second, so that entries which were sealed without a salt stay without one. The
 * new entries stand between those and later ones, whose proofs would otherwise give the hash of four
 * old entries or fewer, which could be guessed.
 */
export const salts = `
  alter table journal add column salt uuid;
  alter table journal alter salt set default gen_random_uuid();

  insert into journal (stream, seq, v, at, actor_id, type, data)
  select 'workspace', coalesce((select max(seq) from journal where stream = 'workspace'), 0) + n,
         2, at, 'system', case n when 1 then 'journal.salting_began' else 'journal.padded' end, '{}'
  from (select at from journal order by position desc limit 1) last, generate_series(1, 4) n
  order by n;
`;
