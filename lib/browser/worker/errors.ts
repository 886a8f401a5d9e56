import { transferHandlers } from "comlink";
import { Refusal, type RefusalCode } from "@/lib/model/refusal";

/** Comlink passes on an error's name and message, but not a refusal's code. */
export function carryRefusals(): void {
  const thrown = transferHandlers.get("throw");
  if (!thrown) return;
  transferHandlers.set("throw", {
    canHandle: thrown.canHandle,
    serialize(wrapper) {
      const { value } = wrapper as { value: unknown };
      return value instanceof Refusal
        ? [{ refusal: value.code, message: value.message }, []]
        : thrown.serialize(wrapper);
    },
    deserialize(serialised) {
      const { refusal, message } = serialised as { refusal?: RefusalCode; message: string };
      if (refusal) throw new Refusal(refusal, message);
      return thrown.deserialize(serialised);
    },
  });
}
