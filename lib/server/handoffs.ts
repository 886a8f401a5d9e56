import type { Upload } from "./jobs/upload";
import { newId } from "./tokens";

const LIFETIME_MS = 5 * 60_000;
const MAX_HELD = 4;

/** Files on their way from `inspectdeck open` to the browser. They are held in memory, and given out once. */
export class Handoffs {
  private readonly held = new Map<string, Upload>();

  hold(upload: Upload): string {
    const id = newId();
    for (const oldest of [...this.held.keys()].slice(0, 1 - MAX_HELD)) this.held.delete(oldest);
    this.held.set(id, upload);
    setTimeout(() => this.held.delete(id), LIFETIME_MS).unref();
    return id;
  }

  take(id: string): Upload | undefined {
    const upload = this.held.get(id);
    this.held.delete(id);
    return upload;
  }
}
