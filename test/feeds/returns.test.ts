import { expect, test } from "vitest";
import { iftsta, x12 } from "../support/tracking-messages.ts";
import { readMessage } from "./tracking-support.ts";

const at = "2027-03-04T10:00:00Z";
const road = (codes) => x12("214", ["B10*1*S-1*BLUW", "LX*1", `AT7*${codes}***20270304*1000*UT`]);
const ocean = (code) => x12("315", [`B4***${code}*20270304*1000`, "N9*BM*S-1"]);
const edifact = (code) => iftsta(["CNI+1+S-1", `STS+1+${code}`, "DTM+334:20270304:102"]);
const easypost = (status, status_detail) => ({
  object: "Tracker",
  tracking_code: "S-1",
  tracking_details: [{ status, status_detail, datetime: at }],
});
const shippo = (status, code) => ({
  tracking_number: "S-1",
  carrier: "example_post",
  tracking_history: [{ status, substatus: { code }, status_date: at }],
});
const aftership = (subtag, fields = {}) => ({
  tracking_number: "S-1",
  slug: "example-post",
  checkpoints: [{ tag: subtag.split("_")[0], subtag, checkpoint_time: at }],
  ...fields,
});

test.each([
  ["214 status", road("A3*NS")],
  ["214 reason on a delivery", road("D1*BT")],
  ["315", ocean("3")],
  ["IFTSTA", edifact("82")],
  ["EasyPost status", easypost("return_to_sender", "out_for_delivery")],
  ["EasyPost detail on a delivery", easypost("delivered", "return")],
  ["Shippo status", shippo("RETURNED", "package_unclaimed")],
  ["Shippo substatus on a delivery", shippo("DELIVERED", "return_to_sender")],
  ["AfterShip subtag", aftership("Exception_011")],
  ["AfterShip flag on a delivery", aftership("Delivered_001", { return_to_sender: true })],
])("a return by %s is a failed delivery", (_, message) => {
  const [event] = readMessage(message).events;
  expect(event).toMatchObject({
    isReturn: true,
    milestone: "notice",
    exception: "delivery_failed",
  });
});

test.each([
  ["a refusal, which may be delivered later", road("D1*BS")],
  ["an empty container going back", ocean("RD")],
  ["a delivery", aftership("Delivered_001", { return_to_sender: false })],
])("%s is no return, and keeps its id", (_, message) => {
  expect(readMessage(message).events[0]).not.toHaveProperty("isReturn");
});
