import { join } from "shlex";
import { parseArgs, type Arg } from "@/lib/graph/args";
import type { Container } from "@/lib/model/container";
import { groupBy } from "@/lib/util/group";
import type { Fact } from "./fact";

export function argFacts({ command, traits }: Container): Fact[] {
  if (!command) return [];
  const args = parseArgs(command);
  const program = args.find(({ kind }) => kind === "program");
  const facts: Fact[] = [{ section: "args", key: "program", value: program?.value ?? null, at: program?.at }];
  const positionals = args.filter(({ kind }) => kind === "positional");
  if (positionals.length > 0)
    facts.push({
      section: "args",
      key: "positional arguments",
      value: join(positionals.map(({ value }) => value ?? "")),
      at: positionals[0]?.at,
    });
  // A flag before `-jar` is Java's, and after it the program's; likewise around a subcommand. Its side counts
  // wherever the two commands have the same such words.
  const dividers = args.filter(
    ({ kind, name }) =>
      kind === "positional" || name === "-jar" || (name === "-i" && /ffmpeg$/.test(program?.value ?? "")),
  );
  const sidePart = `?side of ${dividers.map(({ name, value }) => name || value).join(" ")}`;
  const sides = new Map<Arg, number>();
  let side = 0;
  for (const arg of args) sides.set(arg, arg === dividers[side] ? side++ : side);
  const named = args.filter(({ kind }) => kind === "flag" || kind === "script");
  for (const [key, group] of groupBy(named, ({ kind, name }) => (kind === "script" ? `${name} script` : name))) {
    // A description does not show whether a script ends in a line break.
    const values = group.map(
      ({ kind, value }) => (kind === "script" ? value?.replace(/\n+$/, "") : value) ?? "(no value)",
    );
    // Of a plain list, the order may be what counts, as with profiles or servers.
    const isList = (value: string): boolean =>
      group[0].kind === "flag" && /^[^\s,{[=]+=[^\s,]*(,[^\s,=]+=[^\s,]*)+$/.test(value);
    const text = values.map((value) => (isList(value) ? value.split(",").sort().join(",") : value)).join("\0");
    // The kubelet expands $(NAME), so only another Pod has the same text.
    const isTemplate = traits.isDeclaration && /\$\(\w+\)/.test(text);
    const meaning = {
      text: isTemplate ? null : text,
      "?declared": traits.isDeclaration ? text : null,
      [sidePart]: group.map((arg) => sides.get(arg)).join(),
    };
    facts.push({
      section: "args",
      key,
      value: values.join("\n"),
      meaning,
      reason: "The same items in another order.",
      at: group[0].at,
    });
  }
  return facts;
}
