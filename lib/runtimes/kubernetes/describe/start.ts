const DESCRIBE_START =
  /^[ \u00a0]*Name:[ \t\u00a0]+\S+[ \t]*\n(?:[ \t]*\n)?[ \u00a0]*(?:Namespace|Roles|IsDefaultClass|Labels|Selector):/m;
/** A line that only the description of a container has. */
const DESCRIBED_CONTAINER =
  /^[ \u00a0]*(?:Container ID:[ \u00a0]+[\w-]+:\/\/|(?:Last )?State:[ \u00a0]+(?:Running|Waiting|Terminated) *\n\n?[ \u00a0]*(?:Reason|Started|Message|Exit Code):|(?:Last )?State:[ \u00a0]{2,}(?:Running|Waiting|Terminated) *$)/m;
/** Where to start reading a description whose header was not copied. */
const DESCRIBED_FIELD =
  /^[ \u00a0]*(?:(?:Name|Namespace|Node|Start Time|Labels|Annotations|Status|Container ID|Image|State|Last State):[ \u00a0]{2}|(?:Last )?State: (?:Running|Waiting|Terminated)|(?:Init )?Containers: *$|[a-z0-9][a-z0-9-]*: *\n\n?[ \u00a0]+(?:Container ID|Image):)/m;
const HEADLESS_WITHIN = 64 * 1024;

export function firstDescribeOffset(text: string): number {
  const header = text.search(DESCRIBE_START);
  if (header >= 0) return header;
  const head = text.slice(0, HEADLESS_WITHIN);
  const start = DESCRIBED_CONTAINER.test(head) ? head.search(DESCRIBED_FIELD) : -1;
  return start >= 0 && !/^ *(apiVersion|kind|metadata|spec|status):/m.test(head.slice(0, start)) ? start : -1;
}
