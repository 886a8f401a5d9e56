import type { PickedFile } from "./worker/open";

export function pickedFiles(files: Iterable<File>): PickedFile[] {
  return [...files].map((file) => ({
    path: file.webkitRelativePath || file.name,
    content: file,
    inFolder: file.webkitRelativePath !== "",
  }));
}

export function textAsFile(text: string): PickedFile[] {
  return text.trim() === "" ? [] : [{ path: "", content: new Blob([text]) }];
}

/** The files of a drop or a paste, with folders walked. It must be called during the event. */
export async function transferredFiles(transfer: DataTransfer): Promise<PickedFile[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory))
    return transfer.files.length > 0 ? pickedFiles(transfer.files) : textAsFile(transfer.getData("text/plain"));
  return (await Promise.all(entries.map((entry) => filesUnder(entry, false)))).flat();
}

async function filesUnder(entry: FileSystemEntry, inFolder: boolean): Promise<PickedFile[]> {
  if (entry.isFile) {
    const content = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), content, inFolder }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: PickedFile[] = [];
  // A reader gives at most a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const found of await Promise.all(batch.map((child) => filesUnder(child, true))))
      for (const file of found) files.push(file);
  }
}

export function download(content: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
