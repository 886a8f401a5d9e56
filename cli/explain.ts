import { findingsOf, type Finding } from "@/lib/analysis/container/findings";
import { SEVERITIES, type Severity } from "@/lib/analysis/container/rules/rule";
import { toneOf } from "@/lib/analysis/container/verdict/codes";
import { CLAIM_LABELS } from "@/lib/analysis/container/verdict/judgement";
import { verdictOf } from "@/lib/analysis/container/verdict/verdict";
import { sequenceOf } from "@/lib/analysis/sequence";
import { summaryOf } from "@/lib/analysis/summary";
import { analysisJson } from "@/lib/api/shapes";
import { displayName, type Container } from "@/lib/model/container";
import { plural } from "@/lib/util/units";
import { visible } from "@/lib/util/visible";
import { readInput } from "./input";
import { wrapped } from "./layout";
import { maskedUnless } from "./secrets";
import { colours, print, printJson, TONE_COLOURS } from "./terminal";

interface Options {
  failOn?: Severity;
  all?: boolean;
  json?: boolean;
  showSecrets?: boolean;
}

const SEVERITY_COLOURS = { critical: colours.red, warning: colours.yellow, info: colours.dim };
const LABEL_WIDTH = 11;

export async function run(files: string[], { failOn, all, json, showSecrets }: Options): Promise<number> {
  const [snapshot] = await maskedUnless(showSecrets, await readInput(files));
  const { containers } = snapshot;
  const findings = containers.map(findingsOf);
  const fails =
    failOn && findings.flat().some(({ severity }) => SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(failOn));
  if (json) printJson(analysisJson(snapshot));
  else {
    const blocks = containers.map((container, i) =>
      explain(container, findings[i] ?? [], all || failOn === "info").join("\n"),
    );
    const sequence = sequenceOf(containers.map((container) => summaryOf(container, ""))).map((sentence) =>
      wrapped(visible(sentence), 0),
    );
    print([[...sequence, ...blocks].join("\n\n")]);
  }
  return fails ? 1 : 0;
}

function explain(container: Container, findings: Finding[], withInfo: boolean): string[] {
  const { code, summary, claims, next } = verdictOf(container);
  const labelled = (label: string, text: string, colour = colours.dim): string =>
    `  ${colour(label.padEnd(LABEL_WIDTH))}${wrapped(visible(text), LABEL_WIDTH + 2)}`;
  const shown = findings.filter(({ severity }) => withInfo || severity !== "info");
  const pod = container.workload?.pod ? ` in ${container.workload.group}/${container.workload.pod}` : "";
  return [
    `${colours.bold(visible(displayName(container)))}${visible(pod)}  ${TONE_COLOURS[toneOf(code)](code)}`,
    `  ${wrapped(visible(summary), 2)}`,
    ...claims.flatMap(({ kind, text }) =>
      kind === "happened" || kind === "cause" ? [] : labelled(CLAIM_LABELS[kind], text),
    ),
    ...(next ? [`  ${colours.dim("Next".padEnd(LABEL_WIDTH))}${colours.cyan(visible(next.command))}`] : []),
    ...shown.map(({ severity, title, detail, fix }) =>
      labelled(severity, `${title}. ${detail} ${fix}`, SEVERITY_COLOURS[severity]),
    ),
    ...(shown.length < findings.length
      ? [colours.dim(`  ${plural(findings.length - shown.length, "note")} on defaults; --all shows them`)]
      : []),
  ];
}
