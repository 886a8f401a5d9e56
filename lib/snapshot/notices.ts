import type { Notice } from "@/lib/model/refusal";
import { plural } from "@/lib/util/units";

const MOST_OF_A_KIND = 10;

/** Collects notices without repeats, and counts those of a kind past the first few. */
export class Notices {
  private readonly messages = new Map<string, Set<string>>();
  private readonly overflow = new Map<string, number>();

  add(code: string, message: string): void {
    const messages = this.messages.get(code) ?? new Set();
    this.messages.set(code, messages);
    if (messages.size < MOST_OF_A_KIND) messages.add(message);
    else if (!messages.has(message)) this.overflow.set(code, (this.overflow.get(code) ?? 0) + 1);
  }

  list(): Notice[] {
    return [...this.messages].flatMap(([code, messages]) => {
      const more = this.overflow.get(code);
      return [...messages, ...(more ? [`And ${plural(more, "more notice")} like these.`] : [])].map((message) => ({
        code,
        message,
      }));
    });
  }
}
