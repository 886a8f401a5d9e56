/** A line of indented text with the lines below it that are indented further. */
export interface Outline {
  text: string;
  indent: number;
  /** What stands before the first colon that is followed by a space or ends the line. */
  key: string | null;
  value: string;
  children: Outline[];
}

const MAX_LEVELS = 20;

export function outlineOf(lines: string[]): Outline {
  const root: Outline = { text: "", indent: -1, key: null, value: "", children: [] };
  const open = [root];
  for (const line of lines) {
    const text = line.trim();
    const indent = text === "" ? (open.at(-1)?.indent ?? 0) + 1 : line.length - line.trimStart().length;
    const colon = text.search(/:(\s|$)/);
    const node = {
      text,
      indent,
      key: colon > 0 ? text.slice(0, colon) : null,
      value: text.slice(colon + 1).trim(),
      children: [],
    };
    while (open.length > MAX_LEVELS || (open.at(-1)?.indent ?? -1) >= indent) open.pop();
    open.at(-1)?.children.push(node);
    if (text !== "") open.push(node);
  }
  return root;
}

export function childOf(node: Outline | undefined, key: string): Outline | undefined {
  return node?.children.find((child) => child.key === key);
}

/** A field's value, or undefined if it is missing, empty or `<none>`. */
export function valueOf(node: Outline | undefined, key: string): string | undefined {
  const value = childOf(node, key)?.value;
  return value === "" || value === "<none>" || value === "<unset>" ? undefined : value;
}

export function entriesOf(node: Outline | undefined): Outline[] {
  return node?.children.filter(({ text }) => text !== "") ?? [];
}

/** Every line below a node, with its indentation relative to the first. */
export function linesBelow(node: Outline): string[] {
  const all = (parent: Outline): Outline[] => parent.children.flatMap((child) => [child, ...all(child)]);
  const nodes = all(node);
  while (nodes.at(-1)?.text === "") nodes.pop();
  const margin = nodes.reduce((least, { text, indent }) => (text === "" ? least : Math.min(least, indent)), Infinity);
  return nodes.map(({ text, indent }) => (text === "" ? "" : " ".repeat(indent - margin) + text));
}

/** A value with the lines that continue it. */
export function wholeValue(node: Outline): string {
  return [node.value, ...linesBelow(node)].filter((line, i) => i > 0 || line !== "").join("\n");
}
