import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { breakingChanges } from "../../scripts/api-contract/breaking-changes.ts";
import { releases } from "./releases.ts";

// CI holds this file to what the routes say.
const current = JSON.parse(readFileSync("docs/openapi.json", "utf8"));

test.each(releases)("the API still offers all that release $version did", ({ jsonOf }) => {
  expect(breakingChanges(jsonOf("openapi.json"), current)).toEqual([]);
});

describe("the check itself", () => {
  function breaksOf(change) {
    const document = structuredClone(current);
    const { paths, components } = document;
    const decide = paths["/api/v1/proposals/{id}/decision"].post;
    const search = paths["/api/v1/journal/entries"].get;
    change({
      ...{ paths, decide, search, named: components.schemas },
      body: decide.requestBody.content["application/json"].schema,
      gap: components.schemas.JournalGap,
      limit: search.parameters.find(({ name }) => name === "limit"),
    });
    return breakingChanges(current, document);
  }

  const text = { type: "string" };
  const set = Object.assign;
  const nullable = (schema) => ({ anyOf: [schema, { type: "null" }] });

  test.each([
    ["GET /api/v1/policy: the route is gone", ({ paths }) => delete paths["/api/v1/policy"].get],
    ["answer 200 is gone", ({ decide }) => set(decide, { responses: { 201: {} } })],
    ["operator may no longer call it", ({ decide }) => set(decide, { "x-roles": ["admin"] })],
    [
      "anonymous may no longer call it",
      ({ paths }) => set(paths["/api/health"].get, { "x-roles": ["admin"] }),
    ],
    ["gaps[].explanation is gone", ({ gap }) => delete gap.properties.explanation],
    ["answer default.field is gone", ({ named }) => delete named.Problem.properties.field],
    [
      "action.bookingReference is gone",
      ({ named }) => delete named.CancelAction.properties.bookingReference,
    ],
    ["gaps[].id may now be left out", ({ gap }) => gap.required.shift()],
    ['cause has lost the value "behind"', ({ gap }) => gap.properties.cause.enum.shift()],
    ["gaps[].id is no longer integer", ({ gap }) => set(gap.properties, { id: text })],
    ["gaps[].id may now be number", ({ gap }) => set(gap.properties.id, { type: "number" })],
    [
      "explanation may now be null",
      ({ gap }) => set(gap.properties, { explanation: nullable(text) }),
    ],
    ["body.reason is gone", ({ body }) => delete body.properties.reason],
    ["body.reason is now required", ({ body }) => body.required.push("reason")],
    ["body.reason is no longer null", ({ body }) => set(body.properties, { reason: text })],
    ['decision has lost the value "deny"', ({ body }) => body.properties.decision.enum.pop()],
    [
      "body.digest is no longer string",
      ({ body }) => set(body.properties, { digest: { type: "number" } }),
    ],
    [
      "body is no longer application/json",
      ({ decide }) => set(decide.requestBody, { content: {} }),
    ],
    ["body is now required", ({ search }) => set(search, { requestBody: { required: true } })],
    ["query.limit is gone", ({ limit }) => set(limit, { name: "size" })],
    ["query.limit is now required", ({ limit }) => set(limit, { required: true })],
    [
      "query.limit is stricter about its maximum",
      ({ limit }) => set(limit.schema, { maximum: 60 }),
    ],
    ["query.limit has another default", ({ limit }) => set(limit.schema, { default: 5 })],
  ])("finds that %s", (finding, change) => {
    expect(breaksOf(change)).toContainEqual(expect.stringContaining(finding));
  });

  test.each([
    ["a route", ({ paths, decide }) => set(paths, { "/api/v1/new": { post: decide } })],
    ["a role", ({ decide }) => decide["x-roles"].push("viewer")],
    [
      "a field in an answer",
      ({ gap }) => gap.required.push("new") && set(gap.properties, { new: text }),
    ],
    ["a value in an answer", ({ gap }) => gap.properties.cause.enum.push("new")],
    ["an optional input", ({ body }) => set(body.properties, { new: text })],
    ["a value in a request", ({ body }) => body.properties.decision.enum.push("defer")],
    ["an optional parameter", ({ search }) => search.parameters.push({ in: "query", name: "new" })],
    ["a looser limit", ({ limit }) => set(limit.schema, { maximum: 5000 })],
    ["a description", ({ gap }) => set(gap, { description: "Reworded." })],
    [
      "a name for a schema",
      ({ gap, named }) => {
        named.Cause = gap.properties.cause;
        gap.properties.cause = { $ref: "#/components/schemas/Cause" };
      },
    ],
  ])("lets %s be added", (_, change) => {
    expect(breaksOf(change)).toEqual([]);
  });
});
