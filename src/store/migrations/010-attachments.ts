export const attachments = "select 1";
