export const finance = "select 1";
