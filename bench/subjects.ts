// What the benchmark runs in its own process. It is bundled as the product is, so that no loader is measured.
export { countedSummariesOf, summariesOf } from "@/lib/views/summary";
export { analysisJson, comparisonJson } from "@/lib/api/shapes";
export { readSnapshot } from "@/lib/snapshot/read";
export { prepareOne } from "@/lib/share/prepare";
export { inspectEntry } from "@/lib/samples/inspect-entry";
export { crashLoopEntry } from "@/lib/samples/samples";
export { fleet } from "./fleet";
export { causesOf } from "@/lib/diagnosis/causes";
export { cluster } from "./cluster";
