import { expect, test } from "vitest";
import { zonesWith } from "../../web/src/ui/zones.ts";

test.each([
  ["Kolkata", "17:30"],
  ["Mumbai", "17:30"],
  ["Kathmandu", "17:45"],
  ["Ho Chi Minh", "19:00"],
  ["Beijing", "20:00"],
  ["Kyiv", "14:00"],
])("%s finds its time zone", (city, atNoonInUtc) => {
  const clocks = zonesWith("UTC")
    .filter(({ label }) => label.includes(city))
    .map(({ value }) => new Intl.DateTimeFormat("en-GB", { timeZone: value, timeStyle: "short" }));
  const noon = new Date("2027-01-15T12:00Z");
  expect(clocks.map((clock) => clock.format(noon))).toEqual([atNoonInUtc]);
});
