import { type FreightMode, freightModes } from "./cargo.ts";

const words: Record<FreightMode, RegExp> = {
  air: /^air/i,
  express: /^(express|courier|parcel)/i,
  sea: /^(sea|ocean|lcl|fcl)/i,
  road: /^(road|truck|ltl|ftl|ground)/i,
};

/** A mode is free text on quotes and forwarders, and its arithmetic knows four. */
export function freightModeOf(mode: string): FreightMode | null {
  return freightModes.find((each) => words[each].test(mode.trim())) ?? null;
}
