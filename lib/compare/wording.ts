import { plural } from "@/lib/util/units";
import type { Counts } from "./change";
import type { Section } from "./fact";

export const SECTION_LABELS: Record<Section, string> = {
  image: "Image",
  args: "Args",
  env: "Env",
  services: "Services",
  mounts: "Mounts",
  limits: "Limits",
  network: "Network",
  security: "Security",
  health: "Health check",
  runtime: "Runtime",
  state: "State",
  labels: "Labels",
  other: "Other fields",
};

/** The line that heads every comparison. It always counts what could not be compared. */
export function countsLine({ shown, unknown, noise }: Counts): string {
  const parts = [shown === 0 ? (unknown > 0 ? "No known changes" : "No changes") : plural(shown, "change")];
  if (unknown > 0) parts.push(`${plural(unknown, "value")} could not be compared`);
  if (noise > 0) parts.push(`${plural(noise, "difference")} folded as noise`);
  return parts.join(" · ");
}
