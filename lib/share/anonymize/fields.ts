import { isObject, parseEmbedded, stringify, type Json } from "@/lib/util/json";

/** Maps whose keys people choose. Any other key that is one plain word is a field's name. */
const NAMED_MAP =
  /(labels|annotations|selector|data|networks|volumes|services|environment|options|opts|secrets|configs|depends_on|args|MountPoints|EndpointsConfig)$/i;
/** A runtime's own words, which are read as codes. */
const CODE_FIELD =
  /^(kind|apiVersion|attachment|type|status|phase|reason|action|operator|effect|protocol|driver|fieldPath|collected|missing|causes|accessModes|\w*policy)$/i;
const CODE = /^([\w-]{0,60}|(\w+(\.k8s\.io)?\/)?v\d\w*|(metadata|spec|status)\.\w+)$/;
const RUNTIME_KEY =
  /^(com\.docker|com\.amazonaws|io\.(kubernetes|podman|cri-\w+|containerd)|org\.opencontainers)\.|^((app|beta|node|topology|batch|kubectl|deployment|statefulset|pv|volume)\.)?kubernetes\.io\/[\w.-]+$/;

/** Rewrites what people wrote in a document, and leaves the runtime's field names and codes alone. */
export function mapValues(value: Json, map: (text: string, key: string) => string, holder = "", isNamed = false): Json {
  if (typeof value === "string") {
    if (!isNamed && CODE_FIELD.test(holder) && CODE.test(value)) return value;
    const embedded = /^\s*\{\s*"/.test(value) && !/\d{16}/.test(value) ? parseEmbedded(value) : undefined;
    if (embedded === undefined) return map(value, holder);
    const rewritten = stringify(mapValues(embedded, map));
    return rewritten === stringify(embedded) && !hasLostText(value, rewritten) ? value : rewritten;
  }
  if (Array.isArray(value)) return value.map((item) => mapValues(item, map, holder, isNamed));
  if (!isObject(value)) return value;
  const hasNames = NAMED_MAP.test(holder) && !/^metadata$/i.test(holder);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const isField = RUNTIME_KEY.test(key) || (!hasNames && /^\w+$/.test(key));
      const name = key === "value" && typeof value.name === "string" ? value.name : key;
      return [isField ? key : map(key, ""), mapValues(item, map, name, hasNames || name !== key)];
    }),
  );
}

/** A key that stands twice loses its first value in parsing, and that was never looked at. */
const hasLostText = (json: string, rewritten: string): boolean =>
  json.split('"').length !== rewritten.split('"').length;
