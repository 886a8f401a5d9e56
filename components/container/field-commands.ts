import { goTo, type View, type ViewChanges } from "@/components/hooks/use-view";
import type { Command } from "@/components/shell/commands";
import type { Report } from "@/lib/browser/worker/reports";
import { SETTING_NAMES, SETTINGS, showSetting } from "@/lib/model/settings";

/** A container's flags, variables, mounts, services, settings and labels, for the palette. */
export function fieldCommands({ container, args, services, mounts }: Report, view: View): Command[] {
  const field = (label: string, hint: string, to: ViewChanges): Command => ({
    group: "Fields",
    label,
    hint,
    run: () => goTo(view.href(to)),
  });
  return [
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
