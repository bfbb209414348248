import type { Spend } from "./agent.ts";

/** `0.4s`, `12s`, `3m 05s`, `2h 10m`, `3d 4h` */
export function formatDuration(ms: number): string {
  const seconds = Math.floor(Math.max(0, ms) / 1000);
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (seconds === 0 && ms >= 100) return `0.${Math.floor(ms / 100)}s`;
  if (minutes === 0) return `${seconds}s`;
  if (hours === 0) return `${minutes}m ${twoDigits(seconds % 60)}s`;
  if (hours < 48) return `${hours}h ${twoDigits(minutes % 60)}m`;
  return `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

/** `950`, `16.4k`, `1.2M` */
export function formatCount(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950 ? `${(count / 1e3).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

export function formatCost(usd: number): string {
  return usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`;
}

/** The cost and the tokens, as far as the agent reported them. Empty if it reported neither. */
export function formatSpend(spend: Partial<Spend>, costIsEstimate = false): string {
  const { inputTokens = 0, outputTokens = 0, costUsd } = spend;
  const basis = costIsEstimate ? " (an API-price estimate)" : "";
  const tokens = `${formatCount(inputTokens)} tokens in, ${formatCount(outputTokens)} out`;
  return [costUsd && `${formatCost(costUsd)}${basis}`, inputTokens + outputTokens > 0 && tokens]
    .filter(Boolean)
    .join(", ");
}

/** Local time of day, with the date unless it is the date of `now`. */
export function formatTime(time: string, now = new Date()): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return time;
  const clock = date.toTimeString().slice(0, 5);
  const day = date.toDateString();
  return day === now.toDateString() ? clock : `${day.slice(0, 10)} ${clock}`;
}

function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}
