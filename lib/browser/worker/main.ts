import { expose } from "comlink";
import { causes } from "./causes";
import { changesBetween, comparePair, compareSets, comparisonMarkdown, matrix, matrixMarkdown } from "./comparisons";
import { carryRefusals } from "./errors";
import { observations, workloads } from "./histories";
import { addFiles, attachLog, open, openHandoff, openSample } from "./open";
import { exportText, report, search, stack } from "./reports";
import { previewShare, redactedFile, share } from "./sharing";
import { overview, visit } from "./snapshots";

// Dumps stay in this worker. The page gets summaries and one container's report at a time, already masked.
const api = {
  ...{ open, openSample, openHandoff, addFiles, attachLog },
  ...{ overview, visit, report, search, stack, causes, exportText, workloads, observations },
  ...{ comparePair, compareSets, changesBetween, comparisonMarkdown, matrix, matrixMarkdown },
  ...{ previewShare, redactedFile, share },
};
export type WorkerApi = typeof api;

carryRefusals();
expose(api);
