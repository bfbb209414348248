import type { ChartText } from "../../schemas/chart.ts";

/** The font sizes are those of the page's `chart.css`. */
const STYLES = {
  name: { size: 14.5, height: 18 },
  actor: { size: 11, height: 14 },
  event: { size: 12, height: 15 },
};

const WIDTHS_IN_EM: [RegExp, number][] = [
  [/[ ijl.,]/, 0.26],
  [/[frtI[\]]/, 0.35],
  [/[mwMW]/, 0.84],
  [/[A-Z]/, 0.66],
];

export type Line = Omit<ChartText, "x" | "y">;

/** A line at about the width that a sans-serif font gives it. The page stretches it to fit. */
export function measure(text: string, role: ChartText["role"]): Line {
  const { size, height } = STYLES[role];
  const ems = text.split("").map((letter) => WIDTHS_IN_EM.find(([set]) => set.test(letter))?.[1]);
  const width = ems.reduce<number>((sum, em = 0.56) => sum + em, 0) * size;
  return { text, role, width: Math.ceil(width), height };
}

export function blockSize(lines: Line[]): { width: number; height: number } {
  return {
    width: Math.max(0, ...lines.map(({ width }) => width)),
    height: lines.reduce((sum, { height }) => sum + height, 0),
  };
}

/** Places lines below each other, centred on `middle`. */
export function stack(lines: Line[], middle: number, top: number): ChartText[] {
  return lines.map((line, index) => ({
    ...line,
    x: Math.round(middle - line.width / 2),
    y: Math.round(top + blockSize(lines.slice(0, index)).height),
  }));
}
