// Reads a file in a fresh process, as a user's would, and prints the time and the peak memory that it took.
import { readFileSync } from "node:fs";

const [subjects, file, how] = process.argv.slice(2);
const { readSnapshot, [how]: analyse } = how === "bare" ? {} : await import(subjects);
const content = readFileSync(file);
const start = performance.now();
const { length } = analyse ? analyse(await readSnapshot([{ path: "", content }])) : JSON.parse(content.toString());
console.log(JSON.stringify({ length, ms: performance.now() - start, mib: process.resourceUsage().maxRSS / 1024 }));
