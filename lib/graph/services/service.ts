import type { Ref } from "@/lib/model/source";

export interface ServicePort {
  port: number;
  protocol: string;
  name: string | null;
  /** No port is given; this is the usual one for the URL's scheme. */
  assumed?: true;
}

export interface Service {
  name: string;
  host: string;
  ports: ServicePort[];
  /**
   * `kubelet`: it existed when the container was created, which does not show that it is used. `link` and `compose`:
   * declared. `address`: inferred from a URL or a host name in a variable or a flag.
   */
  origin: "kubelet" | "link" | "compose" | "address";
  schemes: string[];
  variables: string[];
  flags: string[];
  at: Ref[];
}

export function newService(name: string, host: string, origin: Service["origin"]): Service {
  return { name, host, origin, ports: [], schemes: [], variables: [], flags: [], at: [] };
}

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1)$/i.test(host);

export function showPorts(ports: Pick<ServicePort, "port" | "protocol">[]): string {
  return ports.map(({ port, protocol }) => `${port}/${protocol}`).join(", ");
}
