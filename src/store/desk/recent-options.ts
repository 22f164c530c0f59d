import type { Option } from "../../domain/decision/option.ts";
import type { Database } from "../database.ts";

/** Across all cases, newest first. */
export async function recentOptions(db: Database, limit: number): Promise<Option[]> {
  const query = db.selectFrom("options").select("record").orderBy("position", "desc").limit(limit);
  return (await query.execute()).map(({ record }) => record);
}
