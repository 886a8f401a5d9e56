import type { Step } from "@/lib/model/step";

interface Explanation {
  what: string;
  fix: string;
  next: Step;
}

interface Family {
  headline: string;
  pattern: RegExp;
  /** Where the cause has a code more exact than a failed start. */
  cause?: "disk-full" | "executable-missing";
  explain(error: string, program: string): Explanation;
}

const pathStep = (path: string | undefined): Step => (path ? { do: "list-path", path } : { do: "describe" });

const plain = (
  headline: string,
  pattern: RegExp,
  what: string,
  fix: string,
  next: Step = { do: "engine-log" },
): Family => ({
  headline,
  pattern,
  explain: () => ({ what, fix, next }),
});

/** The first match wins: a bad mount can also say "no such file". */
const FAMILIES: Family[] = [
  plain(
    "Port not allowed",
    /forbidden by its access permissions|cannot expose privileged port|bind: permission denied/i,
    "this engine may not bind the host port that it asks for",
    "Publish another host port. Windows reserves ranges of them, and a rootless engine cannot bind those below 1024.",
  ),
  plain(
    "Address not on this host",
    /cannot assign requested address/i,
    "it publishes a port on an address that this host does not have",
    "Correct the address in the port mapping, or wait until the interface is up.",
    { do: "addresses" },
  ),
  plain(
    "Firewall rules failed",
    /iptables failed|No chain\/target\/match/i,
    "the engine could not add its firewall rules",
    "Restart the engine, which makes its chains again. A firewall reload removes them.",
  ),
  {
    headline: "Disk full",
    cause: "disk-full",
    pattern: /no space left on device/i,
    explain: () => ({
      what: "the host ran out of disk space or inodes",
      fix: "Free space under the engine's data directory.",
      next: { do: "disk" },
    }),
  },
  plain(
    "Mount not shared",
    /mounts denied|is not shared from the host/i,
    "Docker Desktop does not share the source of one of its mounts",
    "Add the path under Settings, Resources, File sharing.",
  ),
  plain(
    "Working directory missing",
    /chdir to cwd/i,
    "its working directory is missing or cannot be entered",
    "Correct --workdir, or the mount or permissions at that path.",
    { do: "image" },
  ),
  plain(
    "Memory limit too low",
    /init was OOM-killed/i,
    "its memory limit is too low even to set the container up",
    "Raise the limit. In Kubernetes, check that it says Mi and not m.",
    { do: "kernel-log" },
  ),
  plain(
    "Runtime missing",
    /apparmor_parser|containerd-shim|binary not installed|unknown or invalid runtime|exec: \\*"(runc|crun|runsc|docker-(init|proxy)|nvidia-container-runtime[\w-]*)\\*": executable file not found/i,
    "a program that the engine needs for it is missing on the host",
    "Install the runtime or tool that the error names.",
  ),
  plain(
    "AppArmor profile failed",
    /apply apparmor profile|apparmor failed to apply|apparmor profile.{0,200}(not found|not loaded|could not be loaded)/i,
    "its AppArmor profile could not be applied",
    "Load the profile on the host with apparmor_parser, or name one that is loaded.",
  ),
  plain(
    "Sysctl denied",
    /open sysctl \S+ file: reopen fd \d+: permission denied/i,
    "the runtime was denied a sysctl, as happens when the engine runs in an LXC guest whose AppArmor profile refuses a newer runc",
    "If this is an LXC guest, update LXC, Incus or Proxmox on its host, or correct the guest's AppArmor profile there.",
  ),
  plain(
    "Storage damaged",
    /error creating overlay mount|RWLayer of container/i,
    "the engine could not mount its file system",
    "Recreate the container; if that fails too, pull the image again.",
  ),
  plain(
    "Address taken",
    /^(failed to set up container networking: )?Address already in use$/,
    "another container has the fixed address that it asks for on its network",
    "Give it another address, or keep fixed addresses outside the range that the network hands out.",
    { do: "networks" },
  ),
  plain(
    "Volume cannot be mounted",
    /failed to mount local volume.{0,1000}(addr=|permission denied|connection (refused|timed out)|no route to host)/is,
    "the server or device behind one of its volumes refused the mount or did not answer",
    "Check the volume's options, and that the server is up and exports that path to this host.",
    { do: "volumes" },
  ),
  plain(
    "Mount point cannot be made",
    /error mounting.{0,2000}read-only file system/is,
    "a mount lies inside a read-only mount or root that has no such path",
    "Create the inner path in the outer mount's source, or in the image.",
    { do: "inspect" },
  ),
  {
    headline: "Port taken",
    pattern: /port is already allocated|address already in use|ports are not available/i,
    explain(error) {
      const port = /:(\d{1,5})(?::| failed|\/tcp|\/udp| ->)/.exec(error)?.[1];
      return {
        what: `${port ? `host port ${port}` : "an address that it asks for"} is already in use`,
        fix: "Stop the container or process that holds it, or publish another host port.",
        next: port ? { do: "find-port", port } : { do: "networks" },
      };
    },
  },
  plain(
    "Endpoint left behind",
    /endpoint with name \S{1,200} already exists/i,
    "its network still has an endpoint with its name",
    "Remove the old endpoint with `network disconnect --force`, then start it again.",
    { do: "networks" },
  ),
  plain(
    "No address left",
    /no available IPv[46] addresses|no IP addresses available|failed to find free IP/i,
    "its network has no free address left",
    "Remove containers that no longer need the network, or give it a larger subnet.",
    { do: "networks" },
  ),
  plain(
    "Network missing",
    /network \S{1,200} not found|cannot join network|network not found/i,
    "its network could not be set up, or the network or container that it joins is gone",
    "Create the network again, or recreate the container so that it joins the one that exists now.",
    { do: "networks" },
  ),
  // Docker puts these words before every networking failure.
  plain(
    "Networking failed",
    /failed to set up container networking/i,
    "its networking could not be set up",
    "The end of the error names the step that failed, and the engine's log has more.",
  ),
  {
    headline: "Mount source missing",
    pattern:
      /error while creating mount source path|error while mounting volume|bind source path does not exist|failed to mount local volume|statfs \S{1,500}: no such file/i,
    explain(error) {
      const path = /(?:source path|mounting volume|does not exist:|statfs) '?(\/[^':\s]*)/.exec(error)?.[1];
      return {
        what: `the source of a mount${path ? `, ${path},` : ""} is missing or cannot be mounted`,
        fix: "Create the path on the host, or correct the mount.",
        next: pathStep(path),
      };
    },
  },
  {
    headline: "Mount type mismatch",
    pattern: /mount.{0,2000}not a directory|mount a directory onto a file/is,
    explain(error) {
      const [, source, destination] =
        /mounting \\*"([^"\\]+)\\*" to rootfs (?:\\*"[^"]*" )?at \\*"([^"\\]+)/.exec(error) ??
        /mount `([^`]+)` to `([^`]+)`/.exec(error) ??
        [];
      return {
        what: `a directory is mounted onto a file, or a file onto a directory${source ? ` (${source} onto ${destination})` : ""}`,
        fix: "Make the source the same kind as the destination. Docker makes a directory where a source is missing: remove it and put the file there.",
        next: pathStep(source),
      };
    },
  },
  plain(
    "GPU unavailable",
    /could not select device driver|nvidia-container-cli|unresolvable CDI devices/i,
    "the GPU that it asks for, its driver or the container toolkit is not available on this host",
    "Install the driver and the NVIDIA Container Toolkit, and check the device number that is asked for.",
    { do: "gpu" },
  ),
  {
    headline: "Device missing",
    pattern: /error gathering device information/i,
    explain(error) {
      const device = /device \\*"([^"\\]+)/.exec(error)?.[1];
      return {
        what: `the device ${device ?? "that it asks for"} is not on this host`,
        fix: "Attach the device, load its driver, or drop the --device flag.",
        next: pathStep(device),
      };
    },
  },
  {
    headline: "User missing",
    pattern: /unable to find (user|group)|no matching entries in (passwd|group)/i,
    explain: (error) => ({
      what: `the ${/unable to find ((?:user|group) [^\s:]+)/.exec(error)?.[1] ?? "user"} does not exist in the image`,
      fix: "Use a numeric id, or add the user to the image.",
      next: { do: "image" },
    }),
  },
  plain(
    "Log driver failed",
    /failed to initialize logging driver/i,
    "its log driver could not reach its destination",
    "Bring the log destination up, or correct the driver's options.",
  ),
  {
    headline: "Wrong binary format",
    pattern: /exec format error/i,
    explain: (_, program) => ({
      what: `${program} is built for another CPU, or is a script with no #! line`,
      fix: "Build or pull the image for this host's platform.",
      next: { do: "image" },
    }),
  },
  {
    headline: "Executable not found",
    cause: "executable-missing",
    pattern: /executable file.{0,300}not found|(?<![\w/.-])exec[: ].{0,500}no such file or directory/is,
    explain: (_, program) => ({
      what: `the executable ${program} was not found in the container`,
      fix: /\s/.test(program)
        ? "The whole command line was given as one word. Split it into a list of words, or run it through sh -c."
        : "Check the spelling, PATH, and that the image has it and no mount covers it.",
      next: { do: "image" },
    }),
  },
  {
    headline: "Not executable",
    cause: "executable-missing",
    pattern: /((?<![\w/.-])exec[: ]|open executable).{0,500}(permission denied|is a directory)/is,
    explain: (error, program) => ({
      what: `${program} is not executable (${/is a directory/i.test(error) ? "it is a directory" : "permission denied"})`,
      fix: /is a directory/i.test(error)
        ? "Name a file as the command. The engine makes a directory where a mounted file is missing on the host."
        : "Give the file its execute bit (chmod +x) in the image or at the mount's source.",
      next: { do: "image" },
    }),
  },
];

export const familyOf = (error: string): Family | undefined =>
  FAMILIES.find(({ pattern }) => pattern.test(error.slice(0, 4000)));
