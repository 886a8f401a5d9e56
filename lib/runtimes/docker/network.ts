import type { Binding, Network, Port } from "@/lib/model/container";
import { pointerSegment } from "@/lib/util/json";
import { pairsOf } from "../common/fields";
import type { DockerDocument, HostConfig, Parsed } from "./schema";

type Bindings = HostConfig["PortBindings"];

export function readPorts({ main, host, hostAt, isWhole }: Parsed): Port[] | null {
  const live = main.NetworkSettings?.Ports;
  const places: [Record<string, unknown> | null | undefined, string][] = [
    [main.Config?.ExposedPorts, "/0/Config/ExposedPorts"],
    [live, "/0/NetworkSettings/Ports"],
    [host?.PortBindings, `${hostAt}/PortBindings`],
  ];
  if (places.every(([ports]) => ports === undefined) && !(main.Config && isWhole("/0/Config"))) return null;
  const found = new Map<string, string>();
  for (const [ports, at] of places)
    for (const key in ports) found.set(key.includes("/") ? key : `${key}/tcp`, at + pointerSegment(key));

  return [...found].flatMap(([key, at]) => {
    const [number = "", protocol = "tcp"] = key.split("/");
    if (!/^\d+$/.test(number)) return [];
    return {
      port: Number(number),
      protocol,
      name: null,
      requested: host?.PortBindings === undefined ? null : bindingsOf(host.PortBindings, key),
      live: live === undefined ? null : bindingsOf(live, key),
      at,
    };
  });
}

function bindingsOf(bindings: Bindings, key: string): Binding[] {
  return (bindings?.[key] ?? []).map(({ HostIp, HostPort }) => ({
    ip: HostIp ?? "",
    port: String(HostPort || "").replace(/^0$/, ""),
  }));
}

/** Some versions of Docker copy the address that they made up, `02:42:` and the IPv4 address, into the configuration. */
export function configuredMac({ Config: config, NetworkSettings: settings }: DockerDocument): string {
  const mac = config?.MacAddress ?? "";
  if (!mac.startsWith("02:42:")) return mac;
  const ip = mac
    .split(":")
    .slice(2)
    .map((byte) => parseInt(byte, 16))
    .join(".");
  const isChosen = Object.values(settings?.Networks ?? {}).some(
    (endpoint) => endpoint?.MacAddress === mac && endpoint.IPAddress && endpoint.IPAddress !== ip,
  );
  return isChosen ? mac : "";
}

/** Compose leaves a fixed address out of the configuration, so only one that looks made up shows that there is none. */
export function lacksFixedMac({ Config: config, NetworkSettings: settings }: DockerDocument): boolean {
  if (!config) return false;
  const macs = Object.values(settings?.Networks ?? {}).flatMap((endpoint) => endpoint?.MacAddress || []);
  return Boolean(config.CreateCommand) || macs.every((mac) => mac.startsWith("02:42:"));
}

/** An endpoint's address looks the same whether it was asked for or made up, so something else must tell. */
function staticMacOf(
  desired: string | null | undefined,
  mac: string | null | undefined,
  main: DockerDocument,
): Pick<Network, "staticMac"> {
  if (desired) return { staticMac: desired };
  if (!mac) return {};
  const requests = [configuredMac(main), ...(main.Config?.CreateCommand ?? [])];
  const isAskedFor = requests.some((request) => request.toLowerCase().includes(mac.toLowerCase()));
  const isBeforeStart = main.State?.Status === "created" && !main.State.Error;
  return isAskedFor || isBeforeStart ? { staticMac: mac } : {};
}

export function readNetworks({ main }: Parsed): Network[] | null {
  const settings = main.NetworkSettings;
  if (!settings || (settings.Networks === undefined && settings.IPAddress === undefined)) return null;
  const generated = [(main.Id ?? main.ID)?.slice(0, 12), main.Name?.replace(/^\//, ""), main.Config?.Hostname];
  const present = (...values: (string | null | undefined)[]): string[] =>
    values.filter((value): value is string => !!value);
  const networkOf = (name: string, endpoint: NonNullable<typeof settings.Networks>[string], at: string): Network => ({
    name,
    addresses: present(endpoint?.IPAddress, endpoint?.GlobalIPv6Address),
    staticAddresses: present(endpoint?.IPAMConfig?.IPv4Address, endpoint?.IPAMConfig?.IPv6Address),
    gateway: endpoint?.Gateway || null,
    mac: endpoint?.MacAddress || null,
    ...(endpoint?.DriverOpts && { driverOptions: pairsOf(endpoint.DriverOpts) }),
    ...staticMacOf(endpoint?.DesiredMacAddress, endpoint?.MacAddress, main),
    aliases: (endpoint?.Aliases ?? []).filter((alias) => !generated.includes(alias)),
    at,
  });

  const networks = Object.entries(settings.Networks ?? {});
  // Before Docker 1.9, and in Podman's default network, the one address stands at the top.
  if (networks.length === 0 && settings.IPAddress)
    return [networkOf("bridge", settings, "/0/NetworkSettings/IPAddress")];
  return networks.map(([name, endpoint]) =>
    networkOf(name, endpoint, `/0/NetworkSettings/Networks${pointerSegment(name)}`),
  );
}
