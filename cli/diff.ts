import { comparisonJson } from "@/lib/api/shapes";
import { countsOf, isShown, type Row } from "@/lib/compare/change";
import { countsLine } from "@/lib/compare/wording";
import { visible, visibleValue } from "@/lib/util/visible";
import { readInput } from "./input";
import { aligned } from "./layout";
import { maskedUnless } from "./secrets";
import { colours, print, printJson, UsageError } from "./terminal";

const SIGNS = { added: "+", removed: "-", changed: "~", unknown: "?", same: " " };

export async function run(
  beforePath: string,
  afterPath: string,
  { all, json, showSecrets }: { all?: boolean; json?: boolean; showSecrets?: boolean },
): Promise<number> {
  if (beforePath === "-" && afterPath === "-") throw new UsageError("Only one side can come from standard input.");
  const [before, after] = [await readInput([beforePath]), await readInput([afterPath])];
  const comparison = comparisonJson(...(await maskedUnless(showSecrets, before, after)));

  if (json) printJson(comparison);
  else {
    const blocks = comparison.pairs.map(({ before, after, changes }) => {
      if (before === null || after === null)
        return [
          `${colours.bold(visible(before ?? after ?? ""))}  ${before === null ? colours.green("added") : colours.red("removed")}`,
        ];
      const names = before === after ? before : `${before} → ${after}`;
      return [
        `${colours.bold(visible(names))}  ${countsLine(countsOf(changes))}`,
        ...lines(all ? changes : changes.filter(isShown)),
      ];
    });
    print(blocks.flat());
  }
  return comparison.pairs.some(
    ({ before, after, changes }) => before === null || after === null || changes.some(isShown),
  )
    ? 1
    : 0;
}

function lines(rows: Row[]): string[] {
  const heads = aligned(
    rows.map(({ kind, section, key }) => [SIGNS[kind], section, key.length > 48 ? "" : visible(key), ""]),
  );
  return rows.map((row, i) => {
    const { key, kind, before, after, reason } = row;
    const side = (value: string | null, colour: (text: string) => string): string[] => {
      if (value === null) return kind === "unknown" ? ["(not recorded)"] : [];
      return [(isShown(row) ? colour : String)(value === "" ? "(empty)" : visibleValue(value))];
    };
    const values = [...side(before, colours.red), ...side(after, colours.green)].join(" → ");
    const line = `  ${heads[i]?.join(" ")} ${[key.length > 48 && visible(key), values, reason && colours.dim(`(${visible(reason)})`)].filter(Boolean).join("  ")}`;
    return isShown(row) ? line : colours.dim(line);
  });
}
