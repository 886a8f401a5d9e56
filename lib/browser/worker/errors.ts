import { transferHandlers } from "comlink";
import { Refusal, type RefusalCode, type RefusalReason } from "@/lib/model/refusal";

/** Comlink passes on an error's name and message, but not a refusal's code. */
export function carryRefusals(): void {
  const thrown = transferHandlers.get("throw");
  if (!thrown) return;
  transferHandlers.set("throw", {
    canHandle: thrown.canHandle,
    serialize(wrapper) {
      const { value } = wrapper as { value: unknown };
      return value instanceof Refusal
        ? [{ refusal: value.code, message: value.message, reason: value.reason }, []]
        : thrown.serialize(wrapper);
    },
    deserialize(serialised) {
      const { refusal, message, reason } = serialised as {
        refusal?: RefusalCode;
        message: string;
        reason?: RefusalReason;
      };
      if (refusal) throw new Refusal(refusal, message, reason);
      return thrown.deserialize(serialised);
    },
  });
}
