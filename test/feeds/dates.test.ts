import fc from "fast-check";
import { DateTime } from "luxon";
import { describe, expect, test } from "vitest";
import { linesOf, promisesOf, read, readColumn } from "./support.ts";

const readDates = (cells, ...rest) => readColumn("promisedBy", cells, ...rest);
const recalling = (remembered) => ({ recall: async () => remembered });

test.each([
  ["2027/7/3", "2027-07-03"],
  ["20270703", "2027-07-03"],
  ["2027年7月3日", "2027-07-03"],
  ["3-Jul-27", "2027-07-03"],
  ["Jul-03-27", "2027-07-03"],
  ["Jul 3, 27", "2027-07-03"],
  ["2027-07-03T03:00-05:00", "2027-07-03T03:00:00-05:00"],
  ["03JUL27", "2027-07-03"],
  ["2027-Jul-03", "2027-07-03"],
  ["Saturday, July 3rd, 2027", "2027-07-03"],
  ["3 Sept. 2027", "2027-09-03"],
  ["3. März 2027", "2027-03-03"],
  ["3 de julio de 2027", "2027-07-03"],
  ["31.07.2027", "2027-07-31"],
  ["7/7/2027", "2027-07-07"],
  ["46571", "2027-07-03"],
  ["46571,75", "2027-07-03T18:00:00"],
  ["2027-07-03 00:00:00", "2027-07-03"],
  ["7/31/2027 12:00 AM", "2027-07-31"],
  ["7/31/2027 12:30 AM", "2027-07-31T00:30:00"],
  ["Jul 3, 2027 at 2 pm", "2027-07-03T14:00:00"],
  ["2027-07-03T00:00:00.000Z", "2027-07-03T00:00:00Z"],
  ["2027-07-03 9:15 +0530", "2027-07-03T09:15:00+05:30"],
  ["2027-07-03 09:15 GMT-4", "2027-07-03T09:15:00-04:00"],
  ["3 Jul 2027 09:15 CEST", "2027-07-03T09:15:00+02:00"],
])("%s is %s, and its text is kept", async (raw, iso) => {
  expect((await readDates([raw])).shipments[0].lines[0].promisedBy).toMatchObject({ raw, iso });
});

test.each([
  ["2027-02-30", "not a date"],
  ["3-Jul", "not a date"],
  ["Jul-27", "not a date"],
  ["Mar 9-12", "not a date"],
  ["9-12 Mar", "not a date"],
  ["9-12/03", "not a date"],
  ["2027-07-03 08:00-12:00", "window of hours"],
  ["July 2027", "not a date"],
  ["week 27", "not a date"],
  ["2027", "not a date"],
  ["9999-12-31", "not a date"],
  ["00000", "not a date"],
  ["2027-07-03 25:00", "no such time"],
  ["2027-07-03 09:00 CST", "zone CST"],
])("%s is rejected", async (raw, cause) => {
  expect((await readDates([raw])).rejected[0].reason).toContain(cause);
});

test.each([
  ["ETA (UTC)", "2027-07-03 09:15", "2027-07-03T09:15:00Z"],
  ["ETA (CET)", "2027-01-03 09:15", "2027-01-03T09:15:00+01:00"],
  ["ETA (CET/CEST)", "2027-07-03 09:15", "2027-07-03T09:15:00+02:00"],
  ["ETA in CET", "2027-01-03 09:15", "2027-01-03T09:15:00+01:00"],
  ["ETA EST", "2027-01-03 09:15", "2027-01-03T09:15:00-05:00"],
  ["ETA (UK time)", "2027-07-03 09:15", "2027-07-03T09:15:00+01:00"],
  ["etaUtc", "2027-07-03 09:15", "2027-07-03T09:15:00Z"],
  ["ETA CET", "2027-07-03 09:15", "2027-07-03T09:15:00+02:00"],
  ["ETA_UTC+5:30", "2027-07-03 09:15", "2027-07-03T09:15:00+05:30"],
  ["ETA [Asia/Tokyo]", "2027-07-03 09:15", "2027-07-03T09:15:00+09:00"],
  ["ETA (ET)", "2027-07-03 09:15", "2027-07-03T09:15:00-04:00"],
  ["ETA (CET)", "2027-07-03 09:15 UTC", "2027-07-03T09:15:00Z"],
  ["ETA (CET)", "2027-07-03", "2027-07-03"],
  ["ETA (CST)", "2027-07-03 09:15", "2027-07-03"],
  ["EST ARRIVAL", "2027-07-03 09:15", "2027-07-03T09:15:00"],
])("under %s, %s is %s", async (header, cell, iso) => {
  expect((await readColumn(header, [cell])).shipments[0].eta.iso).toBe(iso);
});

describe("text in an optional date, beside a promise for 31 July 2027,", () => {
  test.each([
    ["22/07/2027 (TBC)", "2027-07-22"],
    ["est. 22 Jul 2027", "2027-07-22"],
    ["2027-07-22?", "2027-07-22"],
    ["22/07/2027 PM", "2027-07-22"],
    ["22-Jul", "2027-07-22"],
    ["Thu 22 Jul 14:00", "2027-07-22T14:00:00"],
    ["22/07", "2027-07-22"],
    ["Aug 9-12", "2027-08-12"],
    ["9-12 Aug 2027", "2027-08-12"],
    ["19.-22.07.2027", "2027-07-22"],
    ["28 Jul - 2 Aug", "2027-08-02"],
    ["2027-07-28 to 2027-08-02", "2027-08-02"],
    ["Jul 28-Aug 2", "2027-08-02"],
    ["July 19th-22nd", "2027-07-22"],
    ["19/07/2027-22/07/2027", "2027-07-22"],
    ["22/07/2027 (was 15/07/2027)", "2027-07-22"],
    ["Do., 22.07.2027", "2027-07-22"],
    ["2027-07-22 1430", "2027-07-22"],
    ["2027-07-22 08:00-12:00", "2027-07-22T12:00:00"],
  ])("is read where it has one meaning: %s", async (raw, iso) => {
    const { shipments, warnings } = await readColumn("eta", [raw]);
    expect(shipments[0].eta).toMatchObject({ raw, iso });
    expect(warnings).toEqual([`Row 2: "${raw}" in "eta" is read as ${iso}.`]);
  });

  test.each([
    "w/c 19 Jul",
    "22-Jan",
    "Jul-27",
    "07/08",
    "Jul 28-2",
    "7/19-22",
    "22/07/2027 (ETD)",
    "#VALUE!",
  ])("leaves the ETA unknown, and says so: %s", async (raw) => {
    const { shipments, warnings } = await readColumn("eta", [raw]);
    expect(shipments).toMatchObject([{ eta: null }]);
    expect(warnings).toEqual([expect.stringContaining(`read without "${raw}"`)]);
  });

  test.each(["22/07/2027 (TBC)", "Jul 9-12", "yes"])("is no delivery: %s", async (raw) => {
    expect(linesOf(await readColumn("deliveredAt", [raw]))).toEqual([
      { units: 5, promisedBy: expect.anything() },
    ]);
  });

  test("is asked about like any other where its order is open", async () => {
    const { questions } = await readColumn("eta", ["03/08/2027 (TBC)"]);
    expect(questions).toMatchObject([{ option: "dateOrder" }]);
  });
});

test("a date with no year may be in the year after its promise", async () => {
  const { shipments } = await read("Ref,Qty,Due,ETA\nS-1,5,2027-12-20,4-Jan");
  expect(shipments[0].eta.iso).toBe("2028-01-04");
});

describe("day and month order", () => {
  test("one cell settles its whole column", async () => {
    expect(promisesOf(await readDates(["03/07/27", "21/07/27"]))[0]).toBe("2027-07-03");
    expect(promisesOf(await readDates(["03/07/27", "07/21/27"]))[0]).toBe("2027-03-07");
  });

  test("a column that proves nothing follows its sibling", async () => {
    const reading = await read("reference,units,promisedBy,eta\nS-1,5,03/07/2027,21/07/2027");
    expect(promisesOf(reading)).toEqual(["2027-07-03"]);
  });

  test("otherwise it is asked, and nothing is read", async () => {
    const reading = await readDates(["07/07/2027", "03/07/2027"]);
    expect(reading.shipments).toEqual([]);
    expect(reading.questions).toEqual([
      {
        option: "dateOrder",
        column: "promisedBy",
        row: 3,
        example: "03/07/2027",
        message:
          'Row 3: "03/07/2027" in "promisedBy" could be 2027-07-03 (dmy) or 2027-03-07 (mdy), ' +
          "and nothing in the file settles it. Choose the date order.",
        choices: [
          { value: "dmy", label: "Day first: 2027-07-03" },
          { value: "mdy", label: "Month first: 2027-03-07" },
        ],
      },
    ]);
  });

  test("a two-digit year that may come first is asked about", async () => {
    const { questions } = await readDates(["27-07-03", "27-07-21"]);
    expect(questions[0].choices.map(({ value }) => value)).toEqual(["dmy", "ymd"]);
  });

  test("a column in both orders is asked about, and the answer rejects the misfits", async () => {
    const cells = ["21/07/2027", "07/21/2027"];
    const asked = await readDates(cells, {}, recalling({ dateOrder: "dmy" }));
    expect(asked.questions[0].message).toContain('"07/21/2027" in row 3 cannot be dmy');

    const answered = await readDates(cells, { dateOrder: "dmy" });
    expect(promisesOf(answered)).toEqual(["2027-07-21"]);
    expect(answered.rejected).toEqual([{ row: 3, reason: expect.stringContaining("dmy order") }]);
  });

  test("a remembered answer settles doubt, and yields to proof", async () => {
    const context = recalling({ dateOrder: "dmy" });
    expect(promisesOf(await readDates(["03/07/2027"], {}, context))).toEqual(["2027-07-03"]);
    const proven = await readDates(["03/07/2027", "07/21/2027"], {}, context);
    expect(promisesOf(proven)).toEqual(["2027-03-07", "2027-07-21"]);
  });

  test("any column of a year's dates is read rightly or asked about", async () => {
    const formats = ["dd/MM/yyyy", "M/d/yyyy", "d.M.yy", "MM-dd-yy", "yy/MM/dd", "d-MMM-yy"];
    const days = fc.array(fc.integer({ min: 0, max: 364 }), { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(
      fc.constantFrom(...formats),
      days,
      async (format, offsets) => {
        const dates = offsets.map((offset) => DateTime.utc(2027, 7, 1).plus({ days: offset }));
        const reading = await readDates(
          dates.map((date) => date.toFormat(format, { locale: "en" })),
        );
        const expected = reading.questions.length > 0 ? [] : dates.map((date) => date.toISODate());
        expect(promisesOf(reading)).toEqual(expected);
      },
    );
    await fc.assert(property, { seed: 27, numRuns: 1000 });
  });
});
