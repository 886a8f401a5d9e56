"use client";

import { FolderOpen, Keyboard, Search, SunMoon } from "lucide-react";
import {
  Suspense,
  useDeferredValue,
  useEffect,
  useEffectEvent,
  useState,
  type ReactElement,
  type ReactNode,
} from "react";
import { usePreference } from "@/components/hooks/use-preference";
import { IntakeProvider, useIntake } from "@/components/intake/intake";
import { IconButton } from "@/components/ui/icon-button";
import { lazyView } from "@/components/ui/lazy-view";
import { PageLink } from "@/components/ui/links";
import { currentCommands, isTyping, useCommands } from "./commands";

const loadPalette = () => import("./palette");
const Palette = lazyView(loadPalette);
const ShortcutsDialog = lazyView(() => import("./shortcuts-dialog"));

export function Shell({ children }: { children: ReactNode }): ReactElement {
  return (
    <IntakeProvider>
      <Header />
      <main
        id="main"
        tabIndex={-1}
        className="mx-auto flex max-w-400 flex-col gap-4 px-3 pt-4 pb-16 outline-none sm:px-6"
      >
        {children}
      </main>
    </IntakeProvider>
  );
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  // Going back to the system's own theme means following it again.
  document.cookie = `theme=${dataset.theme}; path=/; samesite=lax; max-age=${dataset.theme === system ? 0 : 31_536_000}`;
}

function Header(): ReactElement {
  const { pickFiles } = useIntake();
  const [dialog, setDialog] = useState<"palette" | "shortcuts">();
  // Deferred, because React holds back what follows a Suspense fallback for 300 ms.
  const loaded = useDeferredValue(dialog);
  const [query, setQuery] = useState("");
  const [shortcuts] = usePreference("shortcuts");
  useCommands([
    { group: "Actions", label: "Open files", key: "o", run: pickFiles },
    {
      group: "Actions",
      label: "Search this view",
      key: "/",
      run: () => document.querySelector<HTMLElement>("[data-search]")?.focus(),
    },
    { group: "Actions", label: "Switch between light and dark", run: switchTheme },
    { group: "Actions", label: "Show the keyboard shortcuts", key: "?", run: () => setDialog("shortcuts") },
  ]);
  const close = (): void => {
    setDialog(undefined);
    setQuery("");
  };
  const typeAhead = (event: KeyboardEvent): void => {
    const { key } = event;
    if (key === "Escape") close();
    else if (key === "Backspace") setQuery((typed) => typed.slice(0, -1));
    else if (key.length === 1) setQuery((typed) => typed + key);
    else if (key !== "Enter") return;
    event.preventDefault();
  };
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const isModified = event.ctrlKey || event.metaKey;
    if (event.key === "Control" || event.key === "Meta") loadPalette().catch(() => undefined);
    // The dialog is still loading, and the keys are meant for it.
    if (dialog && !isModified) return typeAhead(event);
    const command =
      isModified || event.altKey || isTyping(event) || (shortcuts === "off" && event.key !== "?")
        ? undefined
        : currentCommands(false).find(({ key }) => key === event.key);
    if (isModified && event.key === "k") setDialog("palette");
    else if (command) command.run();
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);

  return (
    <header className="border-b bg-panel">
      <button
        className="button absolute top-2 left-2 z-50 not-focus:sr-only"
        onClick={() => document.getElementById("main")?.focus()}
      >
        Skip to the content
      </button>
      <div className="mx-auto flex h-12 max-w-400 items-center gap-2 px-3 sm:px-6">
        <PageLink href="/" className="mr-auto flex items-center gap-2 text-[15px] font-semibold tracking-tight">
          <span className="size-6 bg-[url(/icon.svg)]" />
          Inspectdeck
        </PageLink>
        <button className="button font-normal text-muted sm:w-56 sm:justify-start" onClick={() => setDialog("palette")}>
          <Search aria-hidden />
          <span className="max-sm:sr-only">Jump to…</span>
          <kbd className="ml-auto font-sans text-xs max-sm:hidden">Ctrl K</kbd>
        </button>
        <button className="button" onClick={pickFiles}>
          <FolderOpen aria-hidden />
          Open
        </button>
        <IconButton
          label="Keyboard shortcuts"
          Icon={Keyboard}
          className="max-sm:hidden"
          onClick={() => setDialog("shortcuts")}
        />
        <IconButton label="Switch between light and dark" Icon={SunMoon} onClick={switchTheme} />
      </div>
      <Suspense>
        {dialog && loaded === "palette" && <Palette query={query} onQuery={setQuery} onClose={close} />}
        {dialog && loaded === "shortcuts" && <ShortcutsDialog onClose={close} />}
      </Suspense>
    </header>
  );
}
