import { type RawBuilder, sql } from "kysely";
import type { Policy } from "../domain/decision/policy.ts";
import { streams } from "../domain/journal.ts";
import { compareText, groupBy, sum } from "../domain/lists.ts";
import { baseMoney } from "../domain/money.ts";
import { nameKey } from "../domain/names.ts";
import { monthOf } from "../domain/time.ts";
import type { Database } from "../store/database.ts";
import { readWorkspace } from "../store/desk/workspace.ts";
import { readStream } from "../store/journal.ts";
import { type Calendar, type Period, within } from "./period.ts";

/** Every figure is from one snapshot, so each breakdown adds up to the same total. */
export function spendReport(db: Database, calendar: Calendar, period: Period) {
  const snapshot = db.transaction().setIsolationLevel("repeatable read");
  return snapshot.execute(async (tx) => {
    const { policy } = await readWorkspace(tx);
    const grouped = (name: RawBuilder<unknown>, source = recoveries) =>
      spendBy(tx, policy, { name, source, period });

    return {
      ...(await totalsOf(tx, policy, period)),
      months: await withBudgets(tx, await grouped(sql`month`), { ...calendar, policy, period }),
      byCause: await grouped(sql`cause`),
      byCarrier: await grouped(sql`provider`),
      byCustomer: await grouped(sql`customer`, customerShares),
      unmatchedInvoices: await countUnmatched(tx),
    };
  });
}

const recoveries = sql`recoveries`;
const customerShares = sql`(
  select month, customer, "spentMinor" as spent_minor, "heldMinor" as held_minor
  from recoveries, jsonb_to_recordset(customers)
    as share (customer text, "spentMinor" bigint, "heldMinor" bigint)
) as shares`;

interface Grouping {
  name: RawBuilder<unknown>;
  source: RawBuilder<unknown>;
  period: Period;
}

/** Spend by group, largest first. Names that differ only in spacing or letter case are one. */
async function spendBy(db: Database, policy: Policy, { name, source, period }: Grouping) {
  const { rows } = await sql<{
    name: string | null;
    recoveries: number;
    spent: number;
    held: number;
  }>`
    select ${name} collate "C" as name, count(*) as recoveries,
           sum(spent_minor)::float8 as spent, sum(held_minor)::float8 as held
    from ${source}
    where ${within(period)} and spent_minor + held_minor > 0
    group by 1 order by 2 desc, 1
  `.execute(db);

  // The database's idea of letter case depends on its locale, so spellings are joined here.
  const groups = [...groupBy(rows, (row) => nameKey(row.name ?? "")).values()].map((spellings) => ({
    name: spellings[0]?.name?.replace(/\s+/g, " ") ?? null,
    recoveries: sum(spellings.map((row) => row.recoveries)),
    spent: baseMoney(sum(spellings.map((row) => row.spent)), policy),
    held: baseMoney(sum(spellings.map((row) => row.held)), policy),
  }));
  const sizeOf = ({ spent, held }: (typeof groups)[number]) => spent.minor + held.minor;
  return groups.sort((a, b) => sizeOf(b) - sizeOf(a) || compareText(a.name ?? "~", b.name ?? "~"));
}

async function totalsOf(db: Database, policy: Policy, period: Period) {
  const countOf = (condition: string) => sql<number>`count(*) filter (where ${sql.raw(condition)})`;
  const sumOf = (figure: string, condition = "true") =>
    sql<number>`coalesce(sum(${sql.raw(figure)}) filter (where ${sql.raw(condition)}), 0)::float8`;
  // A recovery that was not booked, or that arrives late, does not avoid what it was expected to.
  const standing = "is_booked and not is_expected_late and promise_kept is not false";
  const estimated = `${standing} and loss_avoided_minor is not null`;

  const row = await db
    .selectFrom("recoveries")
    .select([
      countOf("true").as("recoveries"),
      sumOf("spent_minor").as("spent"),
      sumOf("held_minor").as("held"),
      countOf("promise_kept").as("kept"),
      countOf("not promise_kept").as("missed"),
      sumOf("loss_avoided_minor", estimated).as("avoided"),
      sumOf("spent_minor", estimated).as("avoidedFor"),
      countOf(estimated).as("estimated"),
      countOf(`${standing} and loss_avoided_minor is null`).as("notEstimated"),
      countOf("invoicing = 'not_invoiced'").as("notInvoiced"),
      sumOf("spent_minor + held_minor", "invoicing = 'not_invoiced'").as("notInvoicedMinor"),
      countOf("invoicing = 'differs'").as("differing"),
      sumOf("difference_minor", "invoicing = 'differs' and difference_minor > 0").as("over"),
    ])
    .where(within(period))
    .where("is_withdrawn", "=", false)
    .executeTakeFirstOrThrow();

  const money = (minor: number) => baseMoney(minor, policy);
  return {
    recoveries: row.recoveries,
    spent: money(row.spent),
    held: money(row.held),
    promises: { kept: row.kept, missed: row.missed },
    estimatedLossAvoided: {
      amount: money(row.avoided),
      spent: money(row.avoidedFor),
      recoveries: row.estimated,
      recoveriesWithoutEstimate: row.notEstimated,
    },
    notInvoiced: { recoveries: row.notInvoiced, amount: money(row.notInvoicedMinor) },
    differing: { recoveries: row.differing, overBy: money(row.over) },
  };
}

/** The months with spend, and this one. Each has the budget that was in force at its end. */
async function withBudgets(
  db: Database,
  spending: Awaited<ReturnType<typeof spendBy>>,
  { now, timeZone, policy, period }: Calendar & { policy: Policy; period: Period },
) {
  const enacted = await readStream<{ policy: Policy }>(db, streams.policy);
  const current = monthOf(now, timeZone);
  const { from = current, to = current } = period;
  const months = new Map(spending.map(({ name, ...figures }) => [name ?? "", figures]));
  if (from <= current && current <= to && !months.has(current)) {
    months.set(current, { recoveries: 0, spent: baseMoney(0, policy), held: baseMoney(0, policy) });
  }

  return [...months]
    .sort(([a], [b]) => compareText(a, b))
    .map(([month, figures]) => {
      const inForce = enacted.findLast(({ at }) => monthOf(at, timeZone) <= month);
      const budgetMinor = inForce?.data.policy.monthlyBudgetMinor ?? null;
      if (budgetMinor === null) return { month, ...figures, budget: null, left: null };
      const left = baseMoney(budgetMinor - figures.spent.minor - figures.held.minor, policy);
      return { month, ...figures, budget: baseMoney(budgetMinor, policy), left };
    });
}

async function countUnmatched(db: Database): Promise<number> {
  const { count } = await db
    .selectFrom("invoices")
    .select(sql<number>`count(*)`.as("count"))
    .where("status", "=", "unmatched")
    .executeTakeFirstOrThrow();
  return count;
}
