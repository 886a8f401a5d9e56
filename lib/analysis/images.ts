import type { Container } from "@/lib/model/container";
import { ofKind, type Image } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import { memoised } from "@/lib/util/lazy";
export function imageOf(snapshot: Snapshot, { imageId }: Container): Image | undefined {
  const id = imageId?.replace(/^sha256:/, "");
  return id ? imagesIn(snapshot).get(id) : undefined;
}

const imagesIn = memoised(
  ({ resources }: Snapshot) => new Map(ofKind(resources, "image").map((image) => [image.uid, image])),
);
