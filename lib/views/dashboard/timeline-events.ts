import { byUrgency } from "@/lib/diagnosis/health";
import { healthIn } from "@/lib/diagnosis/health-index";
import type { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";
import { displayName, type Container } from "@/lib/model/container";
import type { ClusterNode, Resource } from "@/lib/model/resource";
import { captureTime, type Snapshot } from "@/lib/model/snapshot";
import type { Ref } from "@/lib/model/source";
import { groupBy, unique } from "@/lib/util/group";
import { clip } from "@/lib/util/text";
import type { Instant } from "@/lib/util/time";
import { formatCount } from "@/lib/util/units";
import { timelineOf } from "../container/timeline";
import { Places, placesIn, type Quote } from "./places";

export interface TimelineEvent {
  time: number;
  type: "event" | "created" | "ending" | "restart" | "rollout" | "node";
  label: string;
  detail: string;
  failed: boolean;
  /** It was worked out from an age. */
  isApproximate: boolean;
  /** Where it is recorded. */
  quote: Pick<Quote, "place" | "type" | "at">;
}

export interface LaneRun {
  from: number;
  /** Null while it goes on. */
  to: number | null;
  failed: boolean;
  /** Which of the lane's containers it is of. */
  row: number;
  label: string;
}

const MAX_ROWS = 3;

/** Gathers what happened to a workload or a resource from all that records it. */
export class Recorder {
  untimed = 0;
  private readonly places: Places;
  /** Whether `now` is when the descriptions were made, and not merely the last time that they mention. */
  private readonly hasClock: boolean;
  private readonly strays: Map<Workload | undefined, Resource[]>;
  private readonly owners: Map<string, Workload>;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly graph: Graph,
  ) {
    this.places = placesIn(snapshot);
    this.hasClock =
      captureTime(graph.scope) !== undefined ||
      graph.scope.resources.some(({ events }) => events.some(({ time, ageMs }) => time && ageMs !== undefined));
    this.owners = new Map(
      this.graph.workloads.flatMap((workload) =>
        workload.controllers.map(({ namespace, name }) => [`${namespace}/${name}`, workload]),
      ),
    );
    this.strays = groupBy(this.graph.all("Events"), (events) => this.ownerOf(events));
  }

  /** A Pod that is gone leaves only its events, and its name is its controller's with a suffix. */
  ownerOf(resource: Resource): Workload | undefined {
    return resource.kind === "Events" && resource.subject.kind === "Pod"
      ? this.owners.get(`${resource.namespace}/${resource.name.replace(/-[^-]+$/, "")}`)
      : undefined;
  }

  ofWorkload(workload: Workload): { runs: LaneRun[]; events: TimelineEvent[] } {
    const { ofContainer } = healthIn(this.snapshot);
    const containers = workload.containers
      .filter(({ state }) => state.startedAt ?? state.previous)
      .sort((a, b) => byUrgency(ofContainer(a), ofContainer(b)));
    const nodes = unique(workload.pods.map(({ node }) => node)).flatMap(
      (name) => this.graph.find("Node", null, name) ?? [],
    );
    const rollouts = workload.controllers.flatMap((controller) =>
      controller.kind === "ReplicaSet" && controller.createdAt
        ? this.timelineEvent(
            "rollout",
            controller.createdAt,
            controller.revision ? `Rollout of revision ${controller.revision}` : "Rollout",
            "",
            false,
            this.quoteIn(controller, controller.at.name),
          )
        : [],
    );
    return {
      runs: containers.slice(0, MAX_ROWS).flatMap((container, row) =>
        timelineOf(container).stretches.flatMap(({ kind, from, to, failed }) =>
          kind === "run"
            ? {
                from: Date.parse(from),
                to: to ? Date.parse(to) : null,
                failed,
                row,
                label: container.workload?.pod ?? displayName(container),
              }
            : [],
        ),
      ),
      events: [
        ...rollouts,
        ...workload.containers.flatMap((container) => this.ofContainer(container, workload.pods.length === 0)),
        ...[...workload.controllers, ...workload.pods, ...(this.strays.get(workload) ?? [])].flatMap((resource) =>
          this.eventsOf(resource),
        ),
        ...nodes.flatMap((node) => this.changesOf(node).filter(({ failed }) => failed)),
      ],
    };
  }

  ofResource(resource: Resource): TimelineEvent[] {
    return [...this.eventsOf(resource), ...(resource.kind === "Node" ? this.changesOf(resource) : [])];
  }

  private ofContainer(container: Container, withEvents: boolean): TimelineEvent[] {
    const place = this.places.ofContainer(container);
    const { restartCount, startedAt } = container.state;
    return timelineOf(container).moments.flatMap(({ kind, time, label, isRoutine, detail, failed, at = "" }) => {
      const quote = { place, at, type: kind === "event" ? "event" : "field" } as const;
      if (!time) return [];
      if (kind === "finished")
        return this.timelineEvent("ending", time, failed ? "Run failed" : "Run ended", detail, failed, quote);
      if (kind === "started" && restartCount && time === startedAt)
        return this.timelineEvent("restart", time, `Restart ${formatCount(restartCount)}`, "", false, quote);
      if (kind === "created" && withEvents) return this.timelineEvent("created", time, "Created", "", false, quote);
      const isWanted = kind === "event" ? withEvents && !isRoutine : kind === "probe" && failed;
      return isWanted ? this.timelineEvent("event", time, label, detail, failed, quote) : [];
    });
  }

  private eventsOf(resource: Resource): TimelineEvent[] {
    return resource.events.flatMap((event) => {
      const { action, message = "", warning, count = 1, at } = event;
      const timeOf = (time: Instant | null | undefined, ageMs: number | undefined): number | undefined =>
        time ? Date.parse(time) : this.hasClock && ageMs !== undefined ? this.graph.now - ageMs : undefined;
      const [last, first] = [timeOf(event.time, event.ageMs), timeOf(event.firstTime, event.firstAgeMs)];
      if (last === undefined) this.untimed++;
      const type = resource.kind === "Node" ? "node" : action === "ScalingReplicaSet" ? "rollout" : "event";
      const made = (time: number | undefined, label: string): TimelineEvent[] =>
        time === undefined
          ? []
          : [
              {
                ...this.timelineEvent(type, time, label, message, warning, {
                  ...this.quoteIn(resource, at),
                  type: "event",
                }),
                isApproximate: event.age !== undefined,
              },
            ];
      return count > 1 && first !== last
        ? [
            ...made(first, `${action}, first of ${formatCount(count)}`),
            ...made(last, `${action}, last of ${formatCount(count)}`),
          ]
        : made(last, action);
    });
  }

  /** A condition that has been well since the node was made is no change. */
  private changesOf(node: ClusterNode): TimelineEvent[] {
    return node.conditions.flatMap(({ type, status, since, message, at }) => {
      const failed = type === "Ready" ? status !== "True" : status === "True" && /Pressure$|Unavailable$/.test(type);
      const label =
        type === "Ready" ? `Node ${node.name} ${failed ? "not ready" : "ready"}` : `Node ${node.name}: ${type}`;
      return since && (failed || type === "Ready")
        ? this.timelineEvent("node", since, label, message ?? "", failed, this.quoteIn(node, at))
        : [];
    });
  }

  private quoteIn(resource: Resource, at: Ref): TimelineEvent["quote"] {
    return { place: this.places.ofResource(resource), type: "field", at };
  }

  private timelineEvent(
    type: TimelineEvent["type"],
    time: Instant | number,
    label: string,
    detail: string,
    failed: boolean,
    quote: TimelineEvent["quote"],
  ): TimelineEvent {
    return {
      type,
      time: typeof time === "number" ? time : Date.parse(time),
      label,
      detail: clip(detail, 500),
      failed,
      isApproximate: false,
      quote,
    };
  }
}
