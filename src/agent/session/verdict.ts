import type { VerifierVerdict } from "../../domain/decision/challenge.ts";

export const verifierName = "scx-verifier";

/** Reads the lines that the verifier's prompt asks for, in whatever Markdown it dressed them. */
export function verdictIn(text: string): Omit<VerifierVerdict, "eventId"> | null {
  const lines = text.split("\n").map((line) => line.replace(/^[\s#*-]+|[*`]/g, ""));
  const valuesOf = (label: string) =>
    lines
      .filter((line) => line.toUpperCase().startsWith(`${label}:`))
      .map((line) => line.slice(label.length + 1).toLowerCase())
      .flatMap((value) => value.match(/\w+/g) ?? []);

  const [digest, ...others] = new Set(
    valuesOf("DIGEST").filter((word) => /^[0-9a-f]{64}$/.test(word)),
  );
  const said = valuesOf("VERDICT");
  // A reply that says both is an objection.
  const objects = /needs.changes/.test(said.join(" "));
  if (!digest || others.length > 0 || !(objects || said[0] === "approve")) return null;

  const concerns = valuesOf("CONCERNS").filter((code) => code !== "none");
  return { digest, verdict: objects ? "NEEDS_CHANGES" : "APPROVE", concerns };
}
