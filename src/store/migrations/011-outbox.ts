export const outbox = "select 1";
