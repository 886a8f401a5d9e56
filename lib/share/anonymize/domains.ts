import { parse } from "tldts";

export const DOMAIN =
  /(?:(?<=%40)|(?<![\w-]|[\w-]\.|%(?=40)))(?:[a-z\d_][\w-]{0,62}\.){1,12}[a-z][a-z\d-]{1,23}(?![\w-]|\.[a-z\d])/gi;

/** Endings that no file and no program's name has. Any other counts only where the text around says that it is a host. */
const SURE_ENDING =
  /\.(com|net|org|io|edu|gov|biz|cloud|internal|intranet|intra|local|localdomain|lan|corp|private|example|invalid|(co|com|ac|gov|org)\.[a-z]{2})$/;
const REVERSED = /^(com|org|io|net|java|javax|jakarta|system|microsoft|spring)\./;
const HOST_BEFORE = /(\/\/|@|%40|(host|hostname|server|addr|address|domain|endpoint|lookup)s?["']?[=: ] ?["']?)$/i;
const HOST_AFTER = /^(:\d{2,5}\b|\/[\w.-]+(\/[\w.-]+)*[:@][\w])/;
const SOURCE_FILE =
  /\.(go|java|py|js|mjs|ts|rb|rs|cs|php|cc?|cpp|h|kt|sh|pl|ex|exs|scala|lua|conf|ya?ml|json|sock|service)$/;

/** Names under these belong to their makers, and to none of their customers. */
const WELL_KNOWN = new Set(
  `docker.io docker.com docker.internal containers.internal k8s.io kubernetes.io x-k8s.io k3s.io gcr.io ghcr.io quay.io ecr.aws
  github.com githubusercontent.com gitlab.com opencontainers.org containerd.io podman.io cri-o.io cncf.io helm.sh istio.io cilium.io
  projectcalico.org prometheus.io cert-manager.io argoproj.io fluxcd.io openshift.io redhat.com microsoft.com google.com googleapis.com
  debian.org ubuntu.com alpinelinux.org python.org pypi.org nodejs.org npmjs.org golang.org go.dev php.net nginx.com nginx.org redis.io
  postgresql.org mysql.com apache.org w3.org letsencrypt.org example.com example.org example.net cluster.local localhost.localdomain`.split(
    /\s+/,
  ),
);

export interface Domain {
  /** The labels that its owner chose, the registered one last. */
  labels: string[];
  suffix: string;
  registered: string;
}

/** Undefined for a name that stays: a well-known one, or one of the cluster's own. */
export function privateDomain(name: string, clusterNames: Set<string>): Domain | undefined {
  const host = name.toLowerCase();
  const all = host.split(".");
  const { domain, publicSuffix, isIcann } = parse(host, { extractHostname: false });
  // A namespace may be called `dev` or `app`, as a real ending is. Then only a Service's own name is the cluster's.
  const isClusterName =
    /\.(svc|pod)$/.test(host) ||
    (all.length <= 3 && !SURE_ENDING.test(host) && clusterNames.has(all.slice(isIcann ? -2 : -1).join(".")));
  // A bucket's name stands before its provider's.
  if (
    isClusterName ||
    !domain ||
    !publicSuffix ||
    (WELL_KNOWN.has(domain) && !/\.storage\.googleapis\.com$/.test(host))
  )
    return undefined;
  return { labels: all.slice(0, -publicSuffix.split(".").length), suffix: publicSuffix, registered: domain };
}

/** Whether something that is spelt like a domain is one, and not a file, a package or a field. */
export function isHostAt(text: string, start: number, name: string): boolean {
  const host = name.toLowerCase();
  if (HOST_BEFORE.test(text.slice(Math.max(start - 14, 0), start))) return !/\.(service|sock)$/.test(host);
  if (host.startsWith("www.") && host.split(".").length > 2) return true;
  if (REVERSED.test(host) || SOURCE_FILE.test(host)) return false;
  return (
    SURE_ENDING.test(host) ||
    (text[start - 1] !== "/" && HOST_AFTER.test(text.slice(start + name.length, start + name.length + 200)))
  );
}
