import { parse } from "tldts";
import { isEnglish, isProperName } from "./vocabulary";

export const DOMAIN =
  /(?:(?<=%40)|(?<![\w-]|[\w-]\.|%(?=40)))(?:[a-z\d_][\w-]{0,62}\.){1,12}[a-z][a-z\d-]{1,23}(?![\w-]|\.[a-z\d])/gi;

/** Endings that no file and no program's name has. Any other counts only where the text around says that it is a host. */
const SURE_ENDING =
  /\.(com|net|org|io|edu|gov|biz|cloud|internal|intranet|intra|local|localdomain|lan|corp|private|example|invalid|(co|com|ac|gov|org)\.[a-z]{2})$/;
const REVERSED = /^(com|org|io|net|java|javax|jakarta|system|microsoft|spring)\./;
const HOST_BEFORE =
  /(\/\/|@|%40|(host|hostname|server|addr|address|domain|endpoint|lookup)s?["']?[=: ] ?["']?\*?\.?)$/i;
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

/** They give each customer a subdomain, and are not in the list of public suffixes. */
const PROVIDER =
  /^(azurecr\.io|azure\.(com|net)|windows\.net|(okta|auth0|slack|googleapis|zendesk)\.com|(atlassian|mongodb)\.net|jfrog\.io)$/;

export interface Domain {
  /** The labels that its owner chose, the registered one last. */
  labels: string[];
  suffix: string;
  registered: string;
  /** The label that names its owner: the registered one, or the one before a hosting provider's. */
  owner: string;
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
  const hosted = parse(host, { extractHostname: false, allowPrivateDomains: true }).domainWithoutSuffix;
  const owner = (PROVIDER.test(domain) ? all[0] : hosted) ?? "";
  return { labels: all.slice(0, -publicSuffix.split(".").length), suffix: publicSuffix, registered: domain, owner };
}

/** Endings that a file or a field has more often than a domain. */
const CODE_ENDING =
  /^(id|name|data|host|pid|so|md|tf|pm|ps|ml|in|ac|am|mk|la|mo|zip|pub|map|run|call|next|read|save|new|open|target|java|properties|total|date)$/;

/** Under an ending that is also a word, as in `logger.info`, only a proper name makes it a domain. */
function hasOwnersLook(name: string, mayBeFile = false): boolean {
  const { isIcann, publicSuffix, domainWithoutSuffix: label } = parse(name, { extractHostname: false });
  if (!isIcann || !label || !publicSuffix || /[A-Z_]/.test(name) || CODE_ENDING.test(publicSuffix)) return false;
  const isCountry = !mayBeFile && publicSuffix.length === 2 && !isEnglish(publicSuffix);
  return (isCountry && label.length > 2) || label.split("-").some(isProperName);
}

/** Whether something that is spelt like a domain is one, and not a file, a package or a field. */
export function isHostAt(text: string, start: number, name: string): boolean {
  const host = name.toLowerCase();
  if (HOST_BEFORE.test(text.slice(Math.max(start - 14, 0), start))) return !/\.(service|sock)$/.test(host);
  if (host.startsWith("www.") && host.split(".").length > 2) return true;
  if (REVERSED.test(host)) return false;
  // `.pl`, `.rs` and `.sh` are countries too. A file's name seldom has a second dot.
  if (SOURCE_FILE.test(host)) return host.split(".").length > 2 && text[start - 1] !== "/" && hasOwnersLook(name, true);
  return (
    SURE_ENDING.test(host) ||
    (text[start + name.length] !== "(" && hasOwnersLook(name)) ||
    (text[start - 1] !== "/" && HOST_AFTER.test(text.slice(start + name.length, start + name.length + 200)))
  );
}
