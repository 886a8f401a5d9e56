import { goTo, type View, type ViewChanges } from "@/components/hooks/use-view";
import type { Command } from "@/components/shell/commands";
import type { Report } from "@/lib/browser/worker/reports";
import { SETTING_NAMES, SETTINGS, showSetting } from "@/lib/model/settings";

/** A container's state, flags, variables, mounts, services, settings and labels, for the palette. */
export function fieldCommands({ container, args, services, mounts }: Report, view: View): Command[] {
  const field = (label: string, hint: string, to: ViewChanges): Command => ({
    group: "Fields",
    label,
    hint,
    run: () => goTo(view.href(to)),
  });
  const { state, at } = container;
  const basics = [
    ["Image", container.image, at.image],
    ["Status", state.status, at.status],
    ["Exit code (ExitCode)", state.exitCode, at.exitCode],
    ["Killed for memory (OOMKilled)", state.oomKilled, at.oomKilled],
    ["Restarts (RestartCount)", state.restartCount, at.restartCount],
    ["Error", state.error, at.error],
    ["Started (StartedAt)", state.startedAt, at.startedAt],
    ["Finished (FinishedAt)", state.finishedAt, at.finishedAt],
    ["Id", container.id, at.id],
  ] as const;
  return [
    ...basics.flatMap(([label, value, at]) =>
      value === null ? [] : field(label, String(value), { tab: "source", at }),
    ),
    ...args
      .filter(({ kind }) => kind === "flag")
      .map(({ name, value }) => field(name, `flag · ${value ?? ""}`, { tab: "args", row: name })),
    ...(container.env ?? []).map(({ name, value, from }) =>
      field(name, `env · ${value ?? from ?? ""}`, { tab: "env", row: name }),
    ),
    ...mounts.map(({ destination, source }) =>
      field(destination, `mount · ${source ?? ""}`, { tab: "mounts", row: destination }),
    ),
    ...services.map(({ name, host }) => field(name, `service · ${host}`, { tab: "services", service: name })),
    ...SETTING_NAMES.map((name) =>
      field(SETTINGS[name].label, showSetting(container.settings, name) ?? "not recorded", {
        tab: SETTINGS[name].group === "network" ? "network" : "runtime",
        row: name,
      }),
    ),
    ...(container.labels ?? []).map(({ name, value }) => field(name, `label · ${value}`, { tab: "labels", row: name })),
  ];
}
