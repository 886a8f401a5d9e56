// What the benchmark runs in its own process. It is bundled as the product is, so that no loader is measured.
export { analysisJson, comparisonJson } from "@/lib/api/shapes";
export { causesOf } from "@/lib/diagnosis/diagnosis";
export { inspectEntry } from "@/lib/samples/inspect-entry";
export { crashLoopEntry } from "@/lib/samples/samples";
export { prepareOne } from "@/lib/share/prepare";
export { readSnapshot } from "@/lib/snapshot/read";
export { countedSummariesOf, summariesOf } from "@/lib/views/summary";
export { cluster } from "./cluster";
export { fleet } from "./fleet";
