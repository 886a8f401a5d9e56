import { hasAny } from "@/lib/util/json";
import type { Format } from "../runtime";
import { isDockerShaped } from "./detect";
import { dockerLeaves } from "./leaves";
import { readDocker } from "./read";
import { dockerSchema } from "./schema";
import { dockerStep } from "./steps";
import { DOCKER } from "./traits";
import { unreadSettings } from "./unread";

export const dockerInspect: Format = {
  traits: [DOCKER],
  matches: isDockerShaped,
  isFragment: (document) => !hasAny(document, "Id", "ID"),
  schema: dockerSchema,
  read: (source, warn) => readDocker({ traits: DOCKER }, source, warn),
  leaves: { ...dockerLeaves, unread: (container) => unreadSettings(container) },
  nextStep: dockerStep,
};
