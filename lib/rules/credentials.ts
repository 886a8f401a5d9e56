import { Graph } from "@/lib/graph/graph";
import { cite } from "@/lib/model/evidence";
import { currentSignals } from "@/lib/signals/current";
import { listOf, quoted } from "@/lib/util/text";
import { cause, type Issue, type Rule, type Target } from "./rule";

const CREDENTIALS_REFUSED = cause(
  "credentials-refused",
  "Credentials refused",
  "A dependency rejects the caller's password.",
);

export const credentials: Rule = { causes: [CREDENTIALS_REFUSED], container: credentialsIssue };

function credentialsIssue(graph: Graph, { workload, container, name }: Target): Issue | undefined {
  const [signal] = currentSignals(graph, container);
  if (signal?.id !== "credentials") return undefined;
  const variables = (container.env ?? []).filter(
    (variable) =>
      /pass(word|wd)?$|_pwd$|_auth$/i.test(variable.name) ||
      /:\/\/[^/@:]*:[^@]+@|password=/i.test(variable.value?.slice(0, 2000) ?? ""),
  );
  const places = variables.map((variable) =>
    variable.from ? `${variable.name} (from ${variable.from})` : variable.name,
  );
  return {
    cause: CREDENTIALS_REFUSED,
    isProven: true,
    quoted: signal.at,
    names: variables.map((variable) => variable.name),
    subject: workload.reference,
    summary: `The credentials of ${name} are refused. Its log says ${quoted(signal.text, 200)}.`,
    fix: `Give it the user and password that the server expects${places.length > 0 ? `. It has credentials in ${listOf(places)}` : ""}.`,
    evidence: cite(container, signal.at, ...variables.map(({ at }) => at)),
  };
}
