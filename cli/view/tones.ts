import { STATE_LABELS, type Tone } from "../../schemas/state-labels.ts";
import type { DerivedLoopState } from "../../schemas/status.ts";
import type { Colors } from "../terminal/output.ts";

const COLOR_OF = {
  neutral: "dim",
  info: "cyan",
  success: "green",
  warning: "yellow",
  danger: "red",
} as const;

export function paint(colors: Colors, tone: Tone, text: string): string {
  return colors[COLOR_OF[tone]](text);
}

export function stateLabel(colors: Colors, state: DerivedLoopState): string {
  const { label, tone } = STATE_LABELS[state];
  return colors.bold(paint(colors, tone, label));
}
