import { expect, test } from "vitest";
import { spokenDay } from "../../web/src/case/quote/spoken-day.ts";

const aFriday = "2026-12-25";

test.each([
  ["2027-03-14", "2027-03-14"],
  ["today", aFriday],
  ["tom", "2026-12-26"],
  ["+10", "2027-01-04"],
  [" Mon ", "2026-12-28"],
  ["friday", "2027-01-01"],
  ["28", "2026-12-28"],
  ["4", "2027-01-04"],
  ["14 mar", "2027-03-14"],
  ["March 14", "2027-03-14"],
])("%j is %s", (typed, day) => {
  expect(spokenDay(typed, aFriday)).toBe(day);
});

test.each(["", "3/4", "3.4.27", "2027-02-30", "2027-13-01", "31 apr", "14 ma", "32", "month"])(
  "%j is no day",
  (typed) => {
    expect(spokenDay(typed, aFriday)).toBeNull();
  },
);
