/**
 * Names the rules of risk, score, recommendation and validation, and is journaled with each
 * decision. A change that could alter any of their results needs a new name: see docs/evidence.md.
 */
export const rulesVersion = "scx-rules/2";
