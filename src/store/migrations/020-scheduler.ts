/**
 * A queued job only ever repeated a booking's `due_at`, so nothing is lost with the queue. The
 * schema stays if another program keeps queues of its own in it.
 */
export const scheduler = `
  do $$ begin
    if to_regclass('pgboss.queue') is null then return; end if;
    if not exists (select from pgboss.queue where name <> 'due') then
      drop schema pgboss cascade;
    end if;
  exception when insufficient_privilege then null;
  end $$;
`;
