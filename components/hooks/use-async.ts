import { startTransition, useEffect, useEffectEvent, useState } from "react";
import { engine } from "@/lib/browser/engine";
import type { WorkerApi } from "@/lib/browser/worker/main";

export interface Loaded<Data> {
  /** The latest answer. While `loading`, it is the answer to the question before. */
  data: Data | undefined;
  error: Error | undefined;
  loading: boolean;
  reload: () => void;
}

/** Runs `load` whenever `key` changes. */
export function useAsync<Data>(key: string, load: () => Promise<Data>): Loaded<Data> {
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<{ to: string; data?: Data; error?: Error }>();
  const question = `${attempt} ${key}`;
  const run = useEffectEvent(load);
  useEffect(() => {
    let isCurrent = true;
    run().then(
      // As a transition, so that React renders thousands of rows in slices and the page stays responsive.
      (data) => isCurrent && startTransition(() => setAnswer({ to: question, data })),
      (error: Error) => isCurrent && setAnswer({ to: question, error }),
    );
    return () => void (isCurrent = false);
  }, [question]);
  // The fragment may bring the key that an encrypted link lacked, and a browser does not load the page again for it.
  useEffect(() => {
    if (!answer?.error) return;
    const retry = (): void => setAttempt((count) => count + 1);
    addEventListener("hashchange", retry);
    return () => removeEventListener("hashchange", retry);
  }, [answer]);
  const loading = answer?.to !== question;
  return {
    data: answer?.data,
    error: loading ? undefined : answer?.error,
    loading,
    reload: () => setAttempt((count) => count + 1),
  };
}

export function useEngine<Name extends keyof WorkerApi>(
  name: Name,
  ...args: Parameters<WorkerApi[Name]>
): Loaded<Awaited<ReturnType<WorkerApi[Name]>>> {
  return useAsync(
    JSON.stringify([name, args]),
    () => engine(name, ...args) as Promise<Awaited<ReturnType<WorkerApi[Name]>>>,
  );
}

/** Something that the person sets off, with its progress and its error. */
export function useAction(): {
  busy: boolean;
  error: Error | undefined;
  run: (action: () => Promise<unknown>) => void;
  clearError: () => void;
} {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error>();
  const run = (action: () => Promise<unknown>): void => {
    setBusy(true);
    setError(undefined);
    void action()
      .catch(setError)
      .finally(() => setBusy(false));
  };
  return { busy, error, run, clearError: () => setError(undefined) };
}

export function useDebounced<Value>(value: Value, ms: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, ms, value);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}
