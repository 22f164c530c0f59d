/** Kept here, so that neither a restart nor a second server gives a guesser more tries. */
export const passwordAttempts = `
  create table password_attempts (
    key_hash text primary key,
    count integer not null,
    ends_at timestamptz not null
  );
  create index password_attempts_ending on password_attempts (ends_at);
`;
