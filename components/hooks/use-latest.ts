import { useEffect, useRef, type RefObject } from "react";

/** The value as of the last render, for code that outlives that render. */
export function useLatest<Value>(value: Value): RefObject<Value> {
  const latest = useRef(value);
  useEffect(() => void (latest.current = value));
  return latest;
}
