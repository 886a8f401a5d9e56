/** An error's type and where it was thrown. Its message is left out, because that may quote a dump. */
export function describeFault(error: unknown): string {
  if (!(error instanceof Error)) return "unknown";
  if (error.name === "JobFault") return error.stack ?? "";
  const frames = (error.stack ?? "")
    .replace(error.message, "")
    .split("\n")
    .filter((line) => /^\s+at /.test(line));
  return [[error.name, (error as NodeJS.ErrnoException).code].filter(Boolean).join(" "), ...frames.slice(0, 8)].join(
    "\n",
  );
}
