import { guaranteeOf } from "../../domain/booking/wording.ts";
import type { Policy } from "../../domain/decision/policy.ts";
import { streams } from "../../domain/journal.ts";
import { baseMoney } from "../../domain/money.ts";
import { monthOf } from "../../domain/time.ts";
import { actorNames } from "../../store/access/users.ts";
import { spendInMonth } from "../../store/desk/bookings.ts";
import { readStream } from "../../store/journal.ts";
import { wholeList } from "../../store/page.ts";
import type { Desk } from "../desk.ts";
import { momentOn } from "../open-file.ts";

export async function viewWorkspace(desk: Desk) {
  const { now, sendingPaused, policy } = await momentOn(desk, desk.db);
  const month = monthOf(now, desk.timeZone);
  return {
    now,
    timeZone: desk.timeZone,
    sendingPaused,
    policy,
    month,
    monthSpend: baseMoney(await spendInMonth(desk.db, month), policy),
    connectors: desk.connectors.map(({ profile }) => ({
      ...profile,
      guarantee: guaranteeOf(profile),
    })),
  };
}

/** Newest first. */
export async function listPolicies(desk: Desk) {
  const entries = await readStream<{ policy: Policy }>(desk.db, streams.policy);
  const actorIds = entries.map(({ actorId }) => actorId);
  const names = await actorNames(desk.db, actorIds);
  const versions = entries.toReversed().map(({ data, at, actorId }) => ({
    policy: data.policy,
    enactedAt: at,
    enactedBy: names.get(actorId) ?? actorId,
  }));
  return wholeList(versions);
}
