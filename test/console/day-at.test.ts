import { expect, test } from "vitest";
import { dayAt } from "../../web/src/ui/format.ts";

test.each([
  ["Asia/Tokyo", "2027-03-18T23:30:00Z", "2027-03-19"],
  ["America/Chicago", "2027-03-19T01:00:00+01:00", "2027-03-18"],
  ["Asia/Tokyo", "2027-03-18T23:30:00", "2027-03-18"],
  ["America/Chicago", "2027-03-18", "2027-03-18"],
])("in %s, %s falls on %s", (zone, stated, day) => {
  expect(dayAt(zone, stated)).toBe(day);
});
