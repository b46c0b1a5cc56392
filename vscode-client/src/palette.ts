// The steps of heat, which the gutter, the lists and the graph share.
import type { Thresholds } from "./verbs";

/** `id` names a colour that package.json declares with these defaults. An image cannot use a theme's colours. */
export const STEPS = [
  { name: "cold", id: "remind.cold", light: "#2f7fd1", dark: "#569fe8" },
  { name: "warm", id: "remind.warm", light: "#b39532", dark: "#c9b562" },
  { name: "hot", id: "remind.hot", light: "#e06c12", dark: "#f0903f" },
  { name: "very hot", id: "remind.veryHot", light: "#cf2b2b", dark: "#f25555" },
] as const;

export function stepOf(temperature: number, { cold, hot }: Thresholds): (typeof STEPS)[number] {
  const shown = Math.round(temperature * 100) / 100;
  return STEPS[shown < cold ? 0 : shown < hot ? 1 : shown < (hot + 1) / 2 ? 2 : 3];
}
