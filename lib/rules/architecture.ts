import { imageOf } from "@/lib/graph/edges";
import { Graph } from "@/lib/graph/graph";
import type { Container } from "@/lib/model/container";
import { cite } from "@/lib/model/evidence";
import type { Citation } from "@/lib/model/source";
import type { Issue, Target } from "./rule";
import { WRONG_ARCHITECTURE } from "./shared-causes";

/** The 32-bit programs that a 64-bit host can usually run. */
const ALSO_RUNS: Record<string, string> = { amd64: "386", arm64: "arm" };

export function architectureIssue(graph: Graph, { workload, container, name }: Target, evidence: Citation[]): Issue {
  // A tag may have moved on to another image since, so it counts only where the container's own is not captured.
  const image =
    imageOf(graph, container) ?? graph.all("image").find(({ tags }) => tags.includes(container.image ?? ""));
  const host = graph.find("Node", null, graph.podOf(container)?.node ?? null) ?? graph.all("host")[0];
  const [built, runs] = [image?.architecture, host?.architecture];
  return {
    cause: WRONG_ARCHITECTURE,
    isProven: Boolean(built && runs && built !== runs && built !== ALSO_RUNS[runs]),
    subject: workload.reference,
    ...architectureWords(name, container, built, runs),
    evidence: [
      ...evidence,
      ...(image ? cite(image, image.at.architecture) : []),
      ...(host ? cite(host, host.at.architecture) : []),
    ],
  };
}

function architectureWords(
  name: string,
  { image }: Container,
  built: string | null | undefined,
  runs: string | null | undefined,
): Pick<Issue, "summary" | "fix"> {
  const platform = runs ? `linux/${runs}` : "the host's platform";
  const fails = `${name} fails with “exec format error”`;
  if (!built || !runs)
    return {
      summary: `${fails}: its program is built for another CPU${runs ? ` than the host's ${runs}` : ""}, or is a script with no #! line.`,
      fix: `Check the script's first line. If it has a #!, build or pull the image for ${platform}.`,
    };
  if (built === runs)
    return {
      summary: `${fails}, although its image is marked ${built} like its host: the program in it is built for another CPU, or is a script with no #! line.`,
      fix: `Check the script's first line, or that the build compiles the program for ${platform}.`,
    };
  return {
    summary: `The image ${image} of ${name} is built for ${built}, and its host is ${runs}.`,
    fix: `Build or pull the image for ${platform}.`,
  };
}
