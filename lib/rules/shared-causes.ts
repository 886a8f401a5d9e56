import { cause } from "./rule";

// Causes that rules in several files find.

export const CONFIG_MISSING = cause(
  "config-missing",
  "Configuration missing",
  "A Secret, ConfigMap, key, claim or required variable is missing.",
);
export const MEMORY_LIMIT = cause(
  "memory-limit",
  "Out of memory",
  "A container is killed for its memory, even before it could start.",
);
export const DISK_FULL = cause("disk-full", "Disk full", "A container or a node has no space left.");
export const WRONG_ARCHITECTURE = cause(
  "wrong-architecture",
  "Wrong architecture",
  "The program is built for another CPU than the host's.",
);
export const EXECUTABLE_MISSING = cause(
  "executable-missing",
  "Executable missing",
  "The command is not found, or is not executable.",
);
export const PORT_CONFLICT = cause(
  "port-conflict",
  "Port taken",
  "Another container or a sidecar holds a port that it needs.",
);

export const NOT_EXECUTABLE = { ...EXECUTABLE_MISSING, headline: "Not executable" };
