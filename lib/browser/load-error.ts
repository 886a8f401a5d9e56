export const NOT_LOADED =
  "A part of Inspectdeck could not be loaded. Check that the server runs, then try again. After an upgrade of the server, reload the page.";

export const isLoadError = (error: unknown): boolean =>
  error instanceof Error &&
  (error.name === "ChunkLoadError" ||
    /Failed to load chunk|importScripts|dynamically imported module/.test(error.message));
