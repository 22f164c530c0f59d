export const itemDefaults = `
  create table item_defaults (
    key text collate "C" primary key,
    record jsonb not null
  );
`;
