import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

// The headless shell opens a page in two thirds of the time.
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export const onPath = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** An installed Chromium or Chrome. Without one, Playwright uses its own. */
export function findChromium() {
  return process.env.CHROMIUM_PATH || NAMES.map(onPath).find(Boolean) || USUAL_PLACES.find(existsSync);
}

/** An installed Firefox. Without one, its tests are skipped. */
export function findFirefox() {
  const onMac = "/Applications/Firefox.app/Contents/MacOS/firefox";
  return (
    process.env.FIREFOX_PATH ||
    [onPath("firefox-esr"), onPath("firefox"), onMac].find((path) => path && existsSync(path))
  );
}
