import clsx from "clsx";
import { FileUp, GitCompareArrows, MemoryStick, RefreshCw } from "lucide-react";
import { lazy, Suspense, useState, type ReactElement } from "react";
import { useIntake } from "@/components/intake/intake";
import { CommandLine } from "@/components/ui/copy";
import { engine } from "@/lib/browser/engine";
import { textAsFile } from "@/lib/browser/files";
import { CaptureLine } from "./capture-line";

const PasteDialog = lazy(() => import("@/components/intake/paste-dialog"));

const COMMANDS = [
  ["Docker", "docker inspect NAME > dump.json"],
  ["Every container", "docker inspect $(docker ps -aq) > host.json"],
  ["Kubernetes", "kubectl get pod NAME -o json > pod.json"],
  ["Podman", "podman inspect NAME > dump.json"],
  ["Dead daemon", "sudo tar czf host.tgz -C /var/lib/docker containers"],
] as const;

const SAMPLES = [
  {
    name: "crash-loop",
    Icon: RefreshCw,
    title: "A crash loop",
    text: "A Kubernetes container that has been restarted 214 times",
  },
  {
    name: "oom",
    Icon: MemoryStick,
    title: "An OOM kill",
    text: "A Java service whose health checks slowed before it died",
  },
  { name: "deploy", Icon: GitCompareArrows, title: "A bad deploy", text: "A compose stack, before and after" },
] as const;

export function Welcome({ compact }: { compact: boolean }): ReactElement {
  const { pickFiles, pickFolder, openFiles } = useIntake();
  const [isPasting, setPasting] = useState(false);
  return (
    <>
      <div className={compact ? "sr-only" : "mx-auto flex max-w-2xl flex-col gap-3 pt-6 pb-2 text-center sm:pt-12"}>
        <h1 className="text-3xl font-semibold tracking-tight text-balance">Find out what happened to a container</h1>
        <p className="text-base text-balance text-muted">
          Inspectdeck reads an inspect dump, says why the container is in its state, compares it with another, and
          shares it without its passwords.
        </p>
      </div>
      <div
        className={clsx(
          "flex items-center gap-4 rounded-xl border border-dashed border-edge bg-panel",
          compact ? "mt-2 flex-wrap px-5 py-4" : "flex-col px-4 py-10 text-center",
        )}
      >
        <FileUp className={clsx("text-accent", compact ? "size-6!" : "size-8!")} aria-hidden />
        <div className={clsx(compact && "flex-1 basis-52")}>
          <p className="text-base font-semibold">Drop or paste a dump anywhere</p>
          <p className="text-muted">It stays in this browser until you share it.</p>
        </div>
        <div className="flex flex-wrap justify-center gap-2">
          <button className="button button-primary" onClick={pickFiles}>
            Choose files
          </button>
          <button className="button" onClick={pickFolder}>
            Choose a folder
          </button>
          <button className="button" onClick={() => setPasting(true)}>
            Paste text
          </button>
        </div>
      </div>
      <CaptureLine />
      {compact ? (
        <details className="order-last">
          <summary className="w-fit py-1 text-muted hover:text-ink">How to make a dump, and samples</summary>
          <Guide />
        </details>
      ) : (
        <Guide />
      )}
      <Suspense>
        {isPasting && (
          <PasteDialog
            title="Paste a dump"
            label="The output of inspect, get pod or describe pod"
            action="Open"
            onText={(text) => openFiles(textAsFile(text))}
            onClose={() => setPasting(false)}
          />
        )}
      </Suspense>
    </>
  );
}

function Guide(): ReactElement {
  const { openWith } = useIntake();
  return (
    <div className="mt-2 grid gap-6 lg:grid-cols-[3fr_2fr]">
      <section className="flex min-w-0 flex-col gap-2">
        <h2 className="font-semibold">Make a dump</h2>
        <dl className="panel flex flex-1 flex-col justify-between gap-2 p-4">
          {COMMANDS.map(([label, command]) => (
            <div key={label} className="grid items-center gap-x-3 gap-y-0.5 sm:grid-cols-[7.5rem_minmax(0,1fr)]">
              <dt className="text-muted">{label}</dt>
              <dd>
                <CommandLine command={command} label={`the command for ${label}`} />
              </dd>
            </div>
          ))}
        </dl>
      </section>
      <section className="flex flex-col gap-2">
        <h2 className="font-semibold">Or try a sample</h2>
        {SAMPLES.map(({ name, Icon, title, text }) => (
          <button
            key={name}
            className="panel flex flex-1 items-center gap-3 px-4 py-3 text-left hover:border-accent"
            onClick={() => openWith(() => engine("openSample", name))}
          >
            <Icon className="size-5! text-accent" aria-hidden />
            <span>
              <span className="block font-medium">{title}</span>
              <span className="text-muted">{text}</span>
            </span>
          </button>
        ))}
      </section>
    </div>
  );
}
