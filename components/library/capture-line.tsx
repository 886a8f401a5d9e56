import { useSyncExternalStore, type ReactElement } from "react";
import { CommandLine } from "@/components/ui/copy";

const never = () => () => undefined;

export function CaptureLine(): ReactElement {
  const origin = useSyncExternalStore(
    never,
    () => location.origin,
    () => "",
  );
  return (
    <section aria-label="Capture an incident" className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <p className="flex-1 basis-64">
        <span className="font-semibold">Capture a whole host or namespace.</span>{" "}
        <span className="text-muted">
          The{" "}
          <a href="/capture.sh" className="link">
            script
          </a>{" "}
          only reads, and writes one archive to drop here.
        </span>
      </p>
      <div className="max-w-full">
        <CommandLine command={`curl -fsS ${origin}/capture.sh | sh`} label="the capture command" />
      </div>
    </section>
  );
}
