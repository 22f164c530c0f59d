import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { bookingLifecycle, cancellationLifecycle } from "../../src/domain/booking/lifecycle.ts";
import { changeStatus } from "../../src/domain/booking/order.ts";
import { now } from "./story.ts";

const lifecycles = Object.entries({
  booking: bookingLifecycle,
  cancellation: cancellationLifecycle,
});

function reachableFrom(start, lifecycle) {
  const reached = new Set([start]);
  for (const status of reached) for (const next of lifecycle[status].next) reached.add(next);
  return [...reached];
}

test.each(lifecycles)("every %s status can be reached, and can settle", (_, lifecycle) => {
  expect(reachableFrom("authorized", lifecycle).sort()).toEqual(Object.keys(lifecycle).sort());
  for (const status of Object.keys(lifecycle)) {
    expect(reachableFrom(status, lifecycle).some((end) => lifecycle[end].settled)).toBe(true);
  }
});

test.each(lifecycles)("an unknown %s can never be sent as if it were new", (_, lifecycle) => {
  expect(reachableFrom("unknown", lifecycle)).not.toContain("authorized");
  expect(reachableFrom("unknown", lifecycle)).not.toContain("sending");
});

test("a move that the table does not list is a bug, and stops", () => {
  const order = { id: "BKG-1", status: "unknown", action: { kind: "book" } };
  expect(() => changeStatus(order, "refused", now)).toThrow(
    "BKG-1 cannot go from unknown to refused",
  );
});

test.each(lifecycles)("the manual shows the %s table as the code has it", async (_, lifecycle) => {
  const rows = Object.entries(lifecycle).map(([status, { meaning, settled, next }]) => {
    const following = next.map((each) => `\`${each}\``).join(", ") || "final";
    return `| \`${status}\` | ${meaning} | ${settled ? "yes" : "no"} | ${following} |`;
  });
  const manual = await readFile(new URL("../../docs/bookings.md", import.meta.url), "utf8");
  expect(manual.replaceAll("\r\n", "\n")).toContain(rows.join("\n"));
});
