import { describe, expect, test } from "vitest";
import { isDelivery } from "../../src/domain/tracking/event.ts";
import { readTracking } from "../../src/feeds/tracking/read-tracking.ts";
import {
  formatsExpressing,
  holdKindIn,
  identifierIn,
  trackingMessage,
} from "../support/tracking-messages.ts";

function told(format, story) {
  const reading = readTracking(trackingMessage(format, story, { reference: "S-1" }));
  expect(reading).toMatchObject({ format, warnings: [] });
  for (const event of reading.events) {
    expect(event.references).toContainEqual(identifierIn(format, "S-1"));
  }
  const { events } = reading;
  return {
    events,
    exceptions: [...new Set(events.flatMap(({ exception }) => exception ?? []))],
    etaDays: events.flatMap(({ eta }) => eta?.time.iso.slice(0, 10) ?? []),
    isDelivered: events.some(isDelivery),
  };
}

describe("each story reads alike in every format that can express it", () => {
  test.each(formatsExpressing("onTime"))("all is well: %s", (format) => {
    expect(told(format, "onTime")).toMatchObject({
      exceptions: [],
      etaDays: ["2027-04-05"],
      isDelivered: false,
    });
  });

  test.each(formatsExpressing("delay"))("a delay: %s", (format) => {
    expect(told(format, "delay")).toMatchObject({
      exceptions: format === "terminal49" ? [] : ["delay"],
      etaDays: ["2027-04-20"],
    });
  });

  test.each(formatsExpressing("customsHold"))("a customs hold, then its release: %s", (format) => {
    expect(told(format, "customsHold").exceptions).toEqual([holdKindIn(format)]);
    const release = told(format, "customsRelease");
    expect(release.exceptions).toEqual([]);
    expect(release.events[0].releases).toContain(holdKindIn(format));
  });

  test.each(formatsExpressing("rollover"))("a later sailing from the same port: %s", (format) => {
    const sailings = ["onTime", "rollover"].map((story) => {
      const { vessel, number, loadingPort, departure } = told(format, story).events[0].voyage;
      return [vessel, number, loadingPort.locode, departure.iso];
    });
    expect(sailings).toEqual([
      ["NORTHERN TERN", "014W", "CNSHA", "2027-03-08T18:00:00Z"],
      ["SOUTHERN PETREL", "022W", "CNSHA", "2027-03-15T18:00:00Z"],
    ]);
  });

  test.each(formatsExpressing("damage"))("damage: %s", (format) => {
    expect(told(format, "damage").exceptions).toEqual(["damage"]);
  });

  test.each(formatsExpressing("delivery"))("a delivery: %s", (format) => {
    const { events, exceptions } = told(format, "delivery");
    expect(exceptions).toEqual([]);
    expect(events.find(isDelivery).at.iso).toMatch(/^2027-03-07T09:00:00/);
  });
});
