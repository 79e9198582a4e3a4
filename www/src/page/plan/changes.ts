// A plan as a tree, with what changed since the plan before it.

import { diffArrays } from "diff";
import type { PlanOperator, PlanStep } from "../story/types";

/** An operator that moved is drawn twice: `left` where it was, and `moved` where it is. */
export type Change = "same" | "added" | "changed" | "removed" | "moved" | "left";

export interface Branch {
  operator: PlanOperator;
  change: Change;
  /** What a changed operator was. */
  before?: PlanOperator;
  inputs: Branch[];
}

const PHYSICAL = ["strategy", "physical", "adaptive", "final"];

export const isPhysical = ({ phase }: PlanStep): boolean => PHYSICAL.includes(phase);

/** The analyzer takes the mark off a name. */
export const nameOf = ({ name }: PlanOperator): string => name.replace(/^'/, "");

export const isExchange = ({ name }: PlanOperator): boolean => name.endsWith("Exchange");

export const isGone = ({ change }: Branch): boolean => change === "removed" || change === "left";

/** The plan that a step changed. Logical and physical operators do not compare, and the optimized plan stands alone. */
export function baseOf(steps: PlanStep[], index: number): PlanStep | undefined {
  const [before, step] = [steps[index - 1], steps[index]];
  return before && step && step.phase !== "optimized" && isPhysical(before) === isPhysical(step) ? before : undefined;
}

/** Every operator as a branch, in the same order, so the first is the root. */
function branchesOf({ operators }: PlanStep): Branch[] {
  const path: Branch[] = [];
  return operators.map((operator) => {
    const branch: Branch = { operator, change: "same", inputs: [] };
    path[operator.depth - 1]?.inputs.push(branch);
    path[operator.depth] = branch;
    return branch;
  });
}

type Alike = (a: PlanOperator, b: PlanOperator) => boolean;

/** From the surest sign that two operators are one to the least sure. */
const LIKENESS: Alike[] = [
  (a, b) => a.id === b.id,
  (a, b) => nameOf(a) === nameOf(b) && a.arguments === b.arguments,
  (a, b) => nameOf(a) === nameOf(b) && a.node === b.node,
  (a, b) => nameOf(a) === nameOf(b) || (a.name.endsWith("Join") && b.name.endsWith("Join")),
];

/** Pairs old operators with new ones, keeping their order. What one test leaves between its pairs goes to the next. */
function pair(old: Branch[], fresh: Branch[], tests: Alike[], pairs: Map<Branch, Branch>): void {
  const [alike, ...looser] = tests;
  if (!alike || old.length === 0 || fresh.length === 0) return;
  let [from, to, gapFrom, gapTo] = [0, 0, 0, 0];
  const closeGap = () => pair(old.slice(gapFrom, from), fresh.slice(gapTo, to), looser, pairs);
  const comparator = (a: Branch, b: Branch) => alike(a.operator, b.operator);
  for (const { added, removed, count } of diffArrays(old, fresh, { comparator })) {
    if (added) to += count;
    else if (removed) from += count;
    else {
      closeGap();
      for (const branch of old.slice(from, from + count)) pairs.set(branch, fresh[to++] as Branch);
      from += count;
      [gapFrom, gapTo] = [from, to];
    }
  }
  closeGap();
}

export function treeOf(step: PlanStep, base?: PlanStep): Branch | undefined {
  const fresh = branchesOf(step);
  // Plans that are cut short would seem to differ at their ends.
  if (!base || base.omitted > 0 || step.omitted > 0) return fresh[0];
  const old = branchesOf(base);
  const pairs = new Map<Branch, Branch>();
  pair(old, fresh, LIKENESS, pairs);

  for (const branch of fresh) branch.change = "added";
  for (const [{ operator: before }, branch] of pairs) {
    const same = before.name === branch.operator.name && before.arguments === branch.operator.arguments;
    Object.assign(branch, same ? { change: "same" } : { change: "changed", before });
  }
  const gone = old.filter((branch) => !pairs.has(branch));
  for (const branch of gone) {
    const { name, node } = branch.operator;
    const heirs = fresh.filter(
      ({ change, operator }) => change !== "same" && operator.name === name && operator.node === node,
    );
    const arrivals = heirs.filter(({ change }) => change !== "changed");
    for (const arrival of arrivals) arrival.change = "moved";
    branch.change = arrivals.length > 0 ? "left" : "removed";
  }
  return withGhosts(fresh, old, pairs);
}

/** Puts each operator that is gone back where it stood: above its first input, or else as a branch of its own. */
function withGhosts(fresh: Branch[], old: Branch[], pairs: Map<Branch, Branch>): Branch | undefined {
  const top: Pick<Branch, "inputs"> = { inputs: fresh.slice(0, 1) };
  const parents = new Map([top, ...fresh].flatMap((parent) => parent.inputs.map((input) => [input, parent] as const)));
  const drawn = new Map(pairs);
  const isNew = (branch: unknown): branch is Branch =>
    fresh.some((it) => it === branch && it.change !== "same" && !it.before);
  // Inputs come after the operator that reads them, so this meets them first.
  for (const branch of old.toReversed()) {
    const lost = branch.inputs.filter((input) => !drawn.has(input));
    const heir = pairs.get(branch);
    if (heir) {
      // An input that something new has replaced needs no ghost.
      if (heir.inputs.length < branch.inputs.length) heir.inputs.push(...lost);
      continue;
    }
    let anchor = branch.inputs.map((input) => drawn.get(input)).find(Boolean);
    if (!anchor) continue;
    for (let above = parents.get(anchor); isNew(above) && above.inputs.length === 1; above = parents.get(above)) {
      anchor = above;
    }
    const parent = parents.get(anchor);
    if (!parent) continue;
    const ghost = { ...branch, inputs: [anchor, ...lost] };
    parent.inputs[parent.inputs.indexOf(anchor)] = ghost;
    parents.set(ghost, parent).set(anchor, ghost);
    drawn.set(branch, ghost);
  }
  return top.inputs[0];
}

export const flatten = (branch: Branch): Branch[] => [branch, ...branch.inputs.flatMap(flatten)];

export interface Word {
  text: string;
  differs: boolean;
}

/** An operator's arguments before and after, with the words that only one of them has. */
export function wordsOf(before: string, after: string): [Word[], Word[]] {
  const split = (text: string) => text.match(/['\p{L}\p{N}_#.]+|./gsu) ?? [];
  const parts = diffArrays(split(before), split(after));
  const side = (other: "added" | "removed") =>
    parts
      .filter((part) => !part[other])
      .map((part) => ({ text: part.value.join(""), differs: part.added || part.removed }));
  return [side("added"), side("removed")];
}
