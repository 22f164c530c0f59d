import { expect, test } from "vitest";
import { firstPolicy } from "../../src/domain/decision/policy.ts";
import { setupSteps } from "../../src/domain/first-run.ts";
import { messageInZone } from "../../src/domain/notify/in-zone.ts";
import { inZone } from "../../src/domain/time.ts";

const admin = { id: "admin", name: "First admin", role: "admin" };
const empty = {
  timeZone: "UTC",
  policy: firstPolicy,
  people: [admin],
  invited: [],
  mailbox: null,
  publicUrl: "http://127.0.0.1:4700",
};
const stepOf = (id: string, soFar: object, skipped = []) =>
  setupSteps({ ...empty, ...soFar }, skipped).find((step) => step.id === id);
const joined = (role: string, how: string) => ({
  ...{ id: role, name: `The ${role}`, role },
  accessIssuers: [{ id: admin.id, how }],
});

test("a skipped step is done once its thing is there, and mail that fails is not done", () => {
  const mailbox = { address: "desk@example.com", isFailing: false };
  expect(stepOf("mail", {}, ["mail"]).status).toBe("skipped");
  expect(stepOf("mail", { mailbox }, ["mail"]).status).toBe("done");
  expect(stepOf("mail", { mailbox: { ...mailbox, isFailing: true } }).status).toBe("to_do");
});

test.each([
  [[], "to_do", "Invite two colleagues"],
  [[joined("viewer", "first_sign_in")], "to_do", "Invite two colleagues"],
  [[joined("manager", "first_team")], "to_do", "no such pair yet"],
  [[joined("manager", "first_sign_in")], "done", "approves: First admin or The manager."],
  [
    [joined("manager", "first_team"), joined("operator", "first_team")],
    "done",
    "approves: The manager. Nobody could approve such a card from First admin or The manager,",
  ],
])("approvers are there only when two people count as two: %j", (others, status, words) => {
  expect(stepOf("approvers", { people: [admin, ...others] })).toMatchObject({
    status,
    detail: expect.stringContaining(words),
  });
});

test.each([
  ["http://127.0.0.1:4700", "to_do"],
  ["http://localhost:4700", "to_do"],
  ["https://localhost.example.com", "done"],
])("colleagues can open links to %s: %s", (publicUrl, status) => {
  expect(stepOf("address", { publicUrl }).status).toBe(status);
});

test("the list does not wait for a viewer, who could neither propose nor approve", () => {
  const detailWith = (role) =>
    stepOf("approvers", { invited: [{ email: "new@example.com", role }] }).detail;
  expect(detailWith("manager")).toContain("Waiting for new@example.com to join");
  expect(detailWith("viewer")).toContain("Invite two colleagues");
});

const percent = { basis: "percent_once", percent: 2 };
test.each([
  [percent, [], true, "done", "Each quote is weighed"],
  [percent, [], false, "to_do", "give no value"],
  [null, [{ customer: "Acme", cost: percent }], true, "done", "known for 1 customer."],
])(
  "a cost of lateness says how far it reaches: %#",
  (usual, customers, hasValue, status, words) => {
    const policy = { ...firstPolicy, latenessCosts: { default: usual, customers } };
    expect(
      stepOf("lateness", { policy, hasShipments: true, linesStateValue: hasValue }),
    ).toMatchObject({
      status,
      detail: expect.stringContaining(words),
    });
  },
);

test.each([
  ["It expired at 2027-01-05 02:00 UTC.", "It expired at 2027-01-04 21:00 (America/New York)."],
  ["It expires at 2027-07-05 02:00 UTC.", "It expires at 2027-07-04 22:00 (America/New York)."],
  ["2027-01-05 09:00:00+01:00", "2027-01-05 03:00 (America/New York)"],
  ["The ETA is 2027-01-05T09:00:00.", "The ETA is 2027-01-05 09:00 at destination."],
  ["The ETA is 2027-01-05.", "The ETA is 2027-01-05."],
  ["2027-13-45 99:00 UTC", "2027-13-45 99:00 UTC"],
])("%s goes out as %s", (written, shown) => {
  const zone = "America/New_York";
  const message = { title: written, summary: written, facts: [{ label: "ETA", value: written }] };
  expect(messageInZone(message, zone)).toEqual({
    title: shown,
    summary: shown,
    facts: [{ label: "ETA", value: shown }],
  });
  expect(inZone(shown, zone)).toBe(shown);
});
