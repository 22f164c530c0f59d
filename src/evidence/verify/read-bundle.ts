import type { z } from "zod";
import { invalid, Refused } from "../../domain/refusal.ts";
import {
  type Audit,
  auditSchema,
  type BundleFiles,
  fileNames,
  type Manifest,
  manifestSchema,
  readableFormats,
} from "../bundle/format.ts";
import { printable } from "./findings.ts";

export interface Bundle {
  files: BundleFiles;
  manifest: Manifest;
  audit: Audit;
}

/** Refuses what is too far from a bundle to be checked at all. */
export function readBundle(files: BundleFiles): Bundle {
  return {
    files,
    manifest: parsed(files, fileNames.manifest, manifestSchema),
    audit: parsed(files, fileNames.audit, auditSchema),
  };
}

function parsed<Shape>(files: BundleFiles, name: string, schema: z.ZodType<Shape>): Shape {
  const json = jsonIn(files, name);
  const format = (json as { format?: unknown } | null)?.format;
  const isReadable = readableFormats.some((each) => each === format);
  if (typeof format === "string" && format.startsWith("scx-bundle/") && !isReadable) {
    const message = `This bundle is in format ${format}. Verify it with a newer release.`;
    throw new Refused(invalid("format_unknown", printable(message)));
  }

  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw notABundle(`${name} is malformed at "${issue?.path.join(".")}" (${issue?.message})`);
}

function jsonIn(files: BundleFiles, name: string): unknown {
  const bytes = files.get(name);
  if (!bytes) throw notABundle(`it has no ${name}`);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw notABundle(`${name} is not JSON`);
  }
}

function notABundle(reason: string): Refused {
  return new Refused(invalid("not_a_bundle", printable(`This is not a sound bundle: ${reason}.`)));
}
