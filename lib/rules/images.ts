import { Graph } from "@/lib/graph/graph";
import { cite } from "@/lib/model/evidence";
import type { Signal } from "@/lib/signals/signals";
import { isPullFailure, pullAnswerOf, registryOf } from "@/lib/signals/start";
import { unique } from "@/lib/util/group";
import { listOf, quoted } from "@/lib/util/text";
import { cause, type CauseType, type Issue, type Rule, type Target } from "./rule";
import { DISK_FULL, WRONG_ARCHITECTURE } from "./shared-causes";

const IMAGE_NOT_FOUND = cause(
  "image-not-found",
  "Image not found",
  "The registry has no such image or tag, or the name is not valid.",
);
const REGISTRY_UNREACHABLE = cause(
  "registry-unreachable",
  "Registry unreachable",
  "The node cannot reach the registry, or does not trust it.",
);
const REGISTRY_REFUSED = cause(
  "registry-refused",
  "Registry refused",
  "The registry wants a login, or refuses the one that it got.",
);

export const images: Rule = { causes: [IMAGE_NOT_FOUND, REGISTRY_UNREACHABLE, REGISTRY_REFUSED], container: pullIssue };

const CAUSE_OF: Partial<Record<Signal<"pull">["id"], CauseType>> = {
  "no-platform": WRONG_ARCHITECTURE,
  "no-space": DISK_FULL,
  unreachable: REGISTRY_UNREACHABLE,
  "rate-limited": REGISTRY_REFUSED,
  refused: REGISTRY_REFUSED,
};

function pullIssue(graph: Graph, { workload, container, name }: Target): Issue | undefined {
  if (!isPullFailure(container)) return undefined;
  const { image, at } = container;
  const secrets =
    graph
      .podOf(container)
      ?.spec()
      .needs.filter(({ use }) => use === "pull") ?? [];
  const { signal, text, at: answerAt } = pullAnswerOf(container, listOf(secrets.map((secret) => secret.name)));
  const found = signal && CAUSE_OF[signal.id];
  const isAnswered = !/^(Back-off pulling|$)|Error: \w+$/.test(text);
  const answer =
    found || (!signal && isAnswered)
      ? ` The node got ${quoted(
          text
            .split(/: (?=\S)/)
            .slice(-3)
            .join(": "),
          200,
        )}.`
      : "";
  const working = unique(
    workload.containers.flatMap((other) =>
      other.name === container.name && other.state.status === "running" && other.image !== image
        ? (other.image ?? [])
        : [],
    ),
  );
  return {
    cause: found ?? IMAGE_NOT_FOUND,
    isProven: signal !== undefined,
    subject: workload.reference,
    key: found === REGISTRY_UNREACHABLE ? registryOf(container) : (image ?? undefined),
    summary: `${name} cannot get its image${image ? ` ${image}` : ""}: ${signal?.means ?? (isAnswered ? "the pull fails" : "the pull fails, and the registry's answer is not in the dump")}.${answer}${working.length > 0 ? ` Its running Pods have ${listOf(working)}.` : ""}`,
    fix:
      signal?.fix ??
      `${isAnswered ? "Go by that message" : "The Pod's events have the answer"}. Most often the name or the tag is wrong.`,
    evidence: cite(container, answerAt, at.waiting, at.image),
  };
}
