import { useState, type ReactElement } from "react";
import { usePreference } from "@/components/hooks/use-preference";
import { Check } from "@/components/ui/controls";
import { Dialog } from "@/components/ui/dialog";
import { currentCommands } from "./commands";

export default function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [setting, setSetting] = usePreference("shortcuts");
  const [shortcuts] = useState(() => [
    { label: "Find a container, field or action", key: "Ctrl/⌘ K" },
    { label: "Open a dump from the clipboard", key: "Ctrl/⌘ V" },
    ...currentCommands(false).filter(({ key }) => key),
  ]);
  return (
    <Dialog title="Shortcuts on this page" onClose={onClose}>
      <dl className="flex flex-col gap-1.5">
        {shortcuts.map(({ label, key }) => (
          <div key={key} className="flex justify-between gap-4">
            <dt>{label}</dt>
            <dd>
              <kbd className="tag font-mono text-ink ring-1 ring-line">{key}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      <Check
        label="Use single-key shortcuts"
        checked={setting !== "off"}
        onChange={(on) => setSetting(on ? "on" : "off")}
      />
    </Dialog>
  );
}
