import type { Traits } from "@/lib/model/traits";

export const DOCKER: Traits = {
  format: "docker-inspect",
  label: "docker inspect",
  tool: "docker",
  engine: "Docker",
  runWith: "docker",
  reportsKills: true,
  ignoresHealth: true,
};

export const DOCKER_ON_DISK: Traits = {
  ...DOCKER,
  format: "docker-disk",
  label: "Docker's config.v2.json",
  isFromDisk: true,
};

export const PODMAN: Traits = {
  format: "podman-inspect",
  label: "podman inspect",
  tool: "podman",
  engine: "Podman",
  runWith: "podman",
  listsEffectiveCapabilities: true,
  ownVariables: ["container"],
  fallbackVariables: ["HOME"],
  defaults: {
    logDrivers: ["k8s-file", "journald"],
    ulimits: /^(nproc|nofile)=(1048576|4194304|524288):\2$/,
    capabilities: "CHOWN DAC_OVERRIDE FOWNER FSETID KILL NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT",
  },
};

export const NERDCTL: Traits = {
  format: "nerdctl-inspect",
  label: "nerdctl inspect",
  tool: "nerdctl",
  engine: "containerd",
  runWith: "nerdctl",
};
