import { useEffect, useEffectEvent, useState } from "react";
import { isTyping } from "@/components/shell/commands";
import { transferredFiles } from "@/lib/browser/files";
import type { PickedFile } from "@/lib/browser/worker/open";

/** Takes drops and pastes anywhere on the page, and says whether files are being dragged over it. */
export function useWindowTransfers(onFiles: (files: PickedFile[]) => void, onError: (error: Error) => void): boolean {
  const [isDragging, setDragging] = useState(false);
  const take = useEffectEvent((event: Event, transfer: DataTransfer | null) => {
    if (!transfer || (isTyping(event) && transfer.files.length === 0)) return;
    event.preventDefault();
    transferredFiles(transfer).then(
      (files) => files.length > 0 && onFiles(files),
      () =>
        onError(
          new Error(
            "The browser may not read that folder. Pack it with `sudo tar czf containers.tgz -C /var/lib/docker containers`, and drop that.",
          ),
        ),
    );
  });

  useEffect(() => {
    const controller = new AbortController();
    const on = <Name extends keyof WindowEventMap>(name: Name, listener: (event: WindowEventMap[Name]) => void): void =>
      window.addEventListener(name, listener, controller);
    let startedHere = false;
    let depth = 0;
    const move = ({ dataTransfer }: DragEvent, by: number): void => {
      depth = Math.max(depth + by, 0);
      setDragging(depth > 0 && Boolean(dataTransfer?.types.includes("Files")));
    };
    on("dragstart", () => (startedHere = true));
    on("dragend", () => (startedHere = false));
    on("dragenter", (event) => move(event, 1));
    on("dragleave", (event) => move(event, -1));
    on("dragover", (event) => startedHere || event.preventDefault());
    on("drop", (event) => {
      move(event, -depth);
      if (!startedHere) take(event, event.dataTransfer);
    });
    on("paste", (event) => take(event, event.clipboardData));
    return () => controller.abort();
  }, []);
  return isDragging;
}
