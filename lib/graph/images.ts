import type { Container } from "@/lib/model/container";
import { bareImageId } from "@/lib/model/image";
import { ofKind, type Image } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import { memoised } from "@/lib/util/lazy";
export function imageOf(snapshot: Pick<Snapshot, "resources">, { imageId }: Container): Image | undefined {
  return imageId ? imagesIn(snapshot).get(bareImageId(imageId)) : undefined;
}

const imagesIn = memoised(
  ({ resources }: Pick<Snapshot, "resources">) =>
    new Map(ofKind(resources, "image").map((image) => [image.uid, image])),
);
