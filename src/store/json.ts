import { sql } from "kysely";

export const json = <Value>(value: Value) => sql<Value>`${JSON.stringify(value)}::text::json`;
export const jsonb = <Value>(value: Value) => sql<Value>`${JSON.stringify(value)}::text::jsonb`;
