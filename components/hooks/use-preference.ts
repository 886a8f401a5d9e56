import { useSyncExternalStore } from "react";

type Name = "time-zone" | "shortcuts" | "upload-token";

const listeners = new Set<() => void>();
/** Stands in where the browser refuses storage. */
const inMemory = new Map<Name, string>();

function read(name: Name): string | null {
  try {
    return inMemory.get(name) ?? localStorage.getItem(`inspectdeck.${name}`);
  } catch {
    return null;
  }
}

function write(name: Name, value: string): void {
  try {
    localStorage.setItem(`inspectdeck.${name}`, value);
  } catch {
    inMemory.set(name, value);
  }
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function usePreference(name: Name): [string | null, (value: string) => void] {
  return [
    useSyncExternalStore(
      subscribe,
      () => read(name),
      () => null,
    ),
    (value) => write(name, value),
  ];
}
