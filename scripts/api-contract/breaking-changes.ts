import { type Comparison, onlyIn, type Schema, schemaBreaks } from "./schemas.ts";

interface Message {
  required?: boolean;
  content?: Record<string, { schema?: Schema }>;
}

interface Operation {
  parameters?: { in: string; name: string; required?: boolean; schema: Schema }[];
  requestBody?: Message;
  responses: Record<string, Message>;
  /** Left out where anybody may call it. */
  "x-roles"?: string[];
}

export interface Document {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

/** What would break a caller that was written for `before`. An addition breaks nobody. */
export function breakingChanges(before: Document, after: Document): string[] {
  const named = { before: before.components.schemas, after: after.components.schemas };
  const breaks = Object.entries(before.paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, was]) => {
      const is = after.paths[path]?.[method];
      const found = is ? operationBreaks(was, is, named) : ["the route is gone"];
      return found.map((each) => `${method.toUpperCase()} ${path}: ${each}`);
    }),
  );
  return [...new Set(breaks)];
}

function operationBreaks(was: Operation, is: Operation, named: Comparison["named"]): string[] {
  const [request, response] = [
    { side: "request", named },
    { side: "response", named },
  ] as const;
  const shutOut = is["x-roles"] ? onlyIn(was["x-roles"] ?? ["anonymous"], is["x-roles"]) : [];
  const needsBody = is.requestBody?.required && !was.requestBody?.required;

  return [
    ...shutOut.map((role) => `${role} may no longer call it`),
    ...["path", "query", "header"].flatMap((place) =>
      schemaBreaks(place, parametersIn(place, was), parametersIn(place, is), request),
    ),
    ...(needsBody ? ["body is now required"] : []),
    ...contentBreaks("body", was.requestBody, is.requestBody, request),
    ...Object.entries(was.responses).flatMap(([status, before]) => {
      const [at, after] = [`answer ${status}`, is.responses[status]];
      return after ? contentBreaks(at, before, after, response) : [`${at} is gone`];
    }),
  ];
}

/** As the fields of one object, so that the same rules hold for them. */
function parametersIn(place: string, { parameters = [] }: Operation): Schema {
  const here = parameters.filter((parameter) => parameter.in === place);
  return {
    type: "object",
    properties: Object.fromEntries(here.map(({ name, schema }) => [name, schema])),
    required: here.filter(({ required }) => required).map(({ name }) => name),
  };
}

function contentBreaks(at: string, was: Message = {}, is: Message = {}, how: Comparison) {
  return Object.entries(was.content ?? {}).flatMap(([type, before]) => {
    const after = is.content?.[type];
    if (!after) return [`${at} is no longer ${type}`];
    return schemaBreaks(at, before.schema ?? {}, after.schema ?? {}, how);
  });
}
