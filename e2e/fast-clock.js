// Loaded into a server before it starts, so that a test need not sit through a long timeout.
const { setTimeout } = globalThis;
globalThis.setTimeout = Object.assign(
  (run, ms, ...rest) => setTimeout(run, ms >= 15_000 ? ms / 4 : ms, ...rest),
  setTimeout,
);
