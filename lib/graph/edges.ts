import type { Container } from "@/lib/model/container";
import { bareImageId } from "@/lib/model/image";
import type { Image, Link, Resource } from "@/lib/model/resource";
import type { Entity, Snapshot } from "@/lib/model/snapshot";
import { memoised } from "@/lib/util/lazy";
import { graphsOf, type Graph } from "./graph";

export interface Edge {
  type: Link["type"] | "owns" | "selects";
  from: Entity;
  to: Entity;
}

const edge = (from: Entity | undefined, type: Edge["type"], to: Entity | undefined): Edge[] =>
  from && to ? [{ from, type, to }] : [];

const imagesIn = memoised((graph: Graph) => new Map(graph.all("image").map((image) => [image.uid, image])));

export const imageOf = (graph: Graph, { imageId }: Container): Image | undefined =>
  imageId ? imagesIn(graph).get(bareImageId(imageId)) : undefined;

function ofResource(graph: Graph, resource: Resource): Edge[] {
  return [
    ...edge(graph.ownerOf(resource), "owns", resource),
    ...(resource.kind === "Pod" ? resource.containers.flatMap((each) => edge(resource, "owns", each)) : []),
    ...(resource.kind === "Service"
      ? graph.podsSelectedBy(resource).flatMap((pod) => edge(resource, "selects", pod))
      : []),
    ...resource.links().flatMap((link) => edge(resource, link.type, graph.resolve(link))),
  ];
}

function ofContainer(graph: Graph, container: Container): Edge[] {
  // With two hosts, nothing says which container ran on which.
  const [host, otherHost] = graph.all("host");
  return [
    ...edge(container, "runs-on", otherHost ? undefined : host),
    ...edge(container, "needs", imageOf(graph, container)),
    ...(container.networks ?? []).flatMap(({ name }) => edge(container, "needs", graph.find("network", null, name))),
    ...(container.mounts ?? []).flatMap(({ name }) => edge(container, "mounts", graph.find("volume", null, name))),
  ];
}

/** Those of which both ends are in the dump. Calls are edges too, and have `Calls` to themselves. */
export const edgesIn = memoised((snapshot: Snapshot): Edge[] =>
  graphsOf(snapshot).flatMap((graph) => [
    ...graph.scope.resources.flatMap((resource) => ofResource(graph, resource)),
    ...graph.scope.containers.flatMap((each) => (each.traits.isDeclaration ? [] : ofContainer(graph, each))),
  ]),
);
