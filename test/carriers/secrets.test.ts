import { expect, test } from "vitest";
import { secretsIn } from "../../src/carriers/exchange.ts";

test.each([
  ["X-Api-Key", "opensesame", ["opensesame"]],
  ["X-Credential", "opensesame", ["opensesame"]],
  ["X-Partner", "Bearer opensesame", ["opensesame"]],
  ["X-Client", "9f8e7d6c5b4a39281706", ["9f8e7d6c5b4a39281706"]],
  ["X-Account", "12345678", []],
  ["X-Shipper", "Example Motors 2 GmbH", []],
])("of the header %s: %s, replies are struck of %j", (name, value, secrets) => {
  expect(secretsIn({ [name]: value })).toEqual(secrets);
});
