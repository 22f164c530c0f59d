import { divideHalfUp } from "../money.ts";

const scoreWeights = { promise: 50, coverage: 20, cost: 20, confidence: 10 };
export type ScoreParts = Record<keyof typeof scoreWeights, number>;

export interface ScoreInputs {
  keepsPromise: boolean;
  unitsProtected: number;
  unitsAtRisk: number;
  /** Null where the cost cannot be converted, which earns nothing. */
  costMinor: number | null;
  absoluteCapMinor: number;
  confidence: number;
}

const confidenceSteps = 1_000_000;

/** The total is rounded once, half up, from exact fractions. The parts are shown to two places. */
export function score(inputs: ScoreInputs): { total: number; parts: ScoreParts } {
  const cap = inputs.absoluteCapMinor;
  const atRisk = Math.max(1, inputs.unitsAtRisk);

  // Each share is a numerator over this one denominator.
  const whole = BigInt(atRisk) * BigInt(cap) * BigInt(confidenceSteps);
  const points = (part: keyof ScoreParts, share: number, of: number) =>
    (BigInt(scoreWeights[part]) * BigInt(share) * whole) / BigInt(of);

  const promise = points("promise", inputs.keepsPromise ? 1 : 0, 1);
  const coverage = points("coverage", Math.min(inputs.unitsProtected, inputs.unitsAtRisk), atRisk);
  const cost = points("cost", Math.max(0, cap - (inputs.costMinor ?? cap)), cap);
  const confidence = points(
    "confidence",
    Math.round(inputs.confidence * confidenceSteps),
    confidenceSteps,
  );

  const shown = (part: bigint) => divideHalfUp(part * 100n, whole) / 100;
  return {
    total: divideHalfUp(promise + coverage + cost + confidence, whole),
    parts: {
      promise: shown(promise),
      coverage: shown(coverage),
      cost: shown(cost),
      confidence: shown(confidence),
    },
  };
}
