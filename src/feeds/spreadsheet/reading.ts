import { unread as blank, type Reading } from "../shipments/read.ts";
import type { Question } from "./questions.ts";

export { type Reading, readingRefusal } from "../shipments/read.ts";

export function unread(format: Reading["format"], ...questions: Question[]): Reading {
  return { ...blank(format), questions };
}
