import "@/lib/runtimes/common/fields"; // Configures zod before a schema is made.
import * as z from "zod";
import { MAX_PIN_LENGTH } from "@/lib/model/pin";

const viewKey = z
  .string()
  .regex(/^[\w.]{1,20}$/)
  .optional();

/** A pin as it is shared. */
export const pinSchema = z.object({
  id: z.string().regex(/^[a-z\d]{1,12}$/),
  target: z.string().max(2 * MAX_PIN_LENGTH),
  text: z.string().max(4 * MAX_PIN_LENGTH),
  view: z.object({ c: viewKey, tab: viewKey, ac: viewKey, bc: viewKey, against: viewKey }),
  about: viewKey,
  with: z.literal("shared").optional(),
});
