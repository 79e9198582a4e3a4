// What can be asked about a run, and how to say the answer.

import type { Entry } from "../generated/Entry.ts";
import type { Job } from "../generated/Job.ts";
import type { Role } from "../generated/Role.ts";
import { greatest, sum } from "../page/arithmetic.ts";
import { counted, listed } from "../page/format.ts";
import { streamStepOf } from "../page/story/forget.ts";
import type { Condition, Question } from "./model.ts";

export type Value = number | string | string[];

/** A program's story, and those of its jobs that the question is about. */
interface Run {
  entries: Entry[];
  jobs: Job[];
}

interface Measure {
  kind: "count" | "names" | "text";
  /** Whether it can be asked of one action. */
  ofJobs: boolean;
  of(run: Run): Value;
  /** Follows "Your run". `#` stands for the value, and a noun in brackets agrees with it. */
  did: string;
  /** Follows "The run", in a goal. */
  does: string;
}

export const ofType = <T extends Entry["type"]>(entries: Entry[], type: T) =>
  entries.filter((entry): entry is Extract<Entry, { type: T }> => entry.type === type);

export const printedBy = (entries: Entry[]): string =>
  ofType(entries, "output")
    .flatMap(({ text, stderr, executor }) => (stderr || executor !== null ? [] : text))
    .join("");

export const linesOf = (text: string): string[] =>
  text.trim() === ""
    ? []
    : text
        .trimEnd()
        .split("\n")
        .map((line) => line.trimEnd());

const stages = ({ jobs }: Run) =>
  jobs.flatMap((job) => job.stages.filter(({ status }) => status !== "skipped" && status !== "neverRan"));
const tasks = (run: Run) => stages(run).flatMap(({ lanes }) => lanes);
const finished = (run: Run) => tasks(run).filter(({ status }) => status === "success");
const columns = (run: Run) => stages(run).flatMap((stage) => stage.columns);
const cells = (run: Run, ...roles: Role[]) =>
  columns(run).flatMap(({ role, cells }) => (roles.length === 0 || roles.includes(role) ? cells : []));
const computed = (run: Run, ...roles: Role[]) => cells(run, ...roles).filter(({ cache }) => cache !== "read");
const blocks = ({ entries }: Run, ...changes: string[]) =>
  ofType(entries, "block").filter(({ change }) => changes.includes(change));

const streamSteps = ({ entries }: Run) => entries.flatMap((entry) => streamStepOf(entry) ?? []);
const committed = (run: Run) =>
  streamSteps(run).flatMap(({ phase, scenes }) => (phase === "commit" && scenes[0]?.batches.at(-1)) || []);
/** Each query as it ended. */
const scenes = (run: Run) => [
  ...new Map(streamSteps(run).flatMap((step) => step.scenes.map((scene) => [scene.stream, scene]))).values(),
];

/** A source is read as often as the partition of it that is read most. A checkpoint has no node, and is no input. */
function fileReads(run: Run): number {
  const sources = new Map<number | null, Map<number | undefined, number>>();
  for (const { columns, lanes } of stages(run)) {
    for (const { node, cells } of columns.filter(({ role, node }) => role === "readFile" && node !== null)) {
      const reads = sources.get(node) ?? new Map();
      sources.set(node, reads);
      for (const { lane } of cells.filter(({ cache }) => cache !== "read")) {
        const partition = lanes[lane]?.partition;
        reads.set(partition, (reads.get(partition) ?? 0) + 1);
      }
    }
  }
  return sum([...sources.values()].map((reads) => greatest([...reads.values()])));
}

const measure =
  (kind: Measure["kind"], ofJobs: boolean) =>
  (did: string, does: string, rest: string, of: Measure["of"]): Measure => ({
    kind,
    ofJobs,
    of,
    did: `${did} ${rest}`,
    does: `${does} ${rest}`,
  });
const [count, total, names, text] = [
  measure("count", true),
  measure("count", false),
  measure("names", false),
  measure("text", false),
];

const MEASURES = {
  jobs: count("started", "starts", "# [job]", ({ jobs }) => jobs.length),
  actions: count("called", "calls", "# [action]", ({ jobs }) => new Set(jobs.map(({ call }) => call)).size),
  stages: count("had", "has", "# [stage]", (run) => stages(run).length),
  "skipped stages": count("skipped", "skips", "# [stage]", ({ jobs }) => sum(jobs.map((job) => job.skipped.stages))),
  tasks: count("had", "has", "# [task]", (run) => tasks(run).length),
  "failed tasks": count("had", "has", "# [failed task]", (run) => {
    return tasks(run).filter(({ status }) => status !== "success" && status !== "killed").length;
  }),
  shuffles: count("had", "has", "# [shuffle]", (run) => {
    return stages(run).filter(({ reducers, attempt, resubmitted }) => reducers !== null && !attempt && !resubmitted)
      .length;
  }),
  "rows moved": count("moved", "moves", "# [row] through shuffles", (run) => {
    return sum(finished(run).map(({ shuffleWrite }) => shuffleWrite.rows));
  }),
  "rows read": count("read", "reads", "# [row] from its sources", (run) => {
    return sum(computed(run, "source", "readFile").map(({ rows }) => rows));
  }),
  "file reads": count("read", "reads", "its input files # [time]", fileReads),
  "rows to driver": count("sent", "sends", "# [record] to the driver", ({ jobs }) => {
    return sum(jobs.flatMap(({ driver }) => driver?.cells.map(({ rows }) => rows) ?? []));
  }),
  partitions: count("ended with", "ends with", "# [partition]", (run) => stages(run).at(-1)?.partitions ?? 0),
  "largest task": count("gave", "gives", "its busiest task # [shuffled row]", (run) => {
    return greatest(finished(run).map(({ shuffleRead }) => shuffleRead.rows));
  }),
  "files written": count("wrote", "writes", "# [part file]", (run) => cells(run, "writeFile").length),
  "cached partitions": total("cached", "caches", "# [partition]", (run) => {
    return new Set(blocks(run, "inMemory", "onDisk").map(({ rdd, partition }) => `${rdd} ${partition}`)).size;
  }),
  "cache reads": count(
    "read",
    "reads",
    "# [partition] from the cache",
    (run) => cells(run).length - computed(run).length,
  ),
  evictions: total("evicted", "evicts", "# [cached partition]", (run) => blocks(run, "evicted").length),
  spills: total("spilled", "spills", "# [cached partition] to disk", (run) => blocks(run, "spilled").length),
  batches: total("ran", "runs", "# [micro-batch]", (run) => committed(run).length),
  "largest batch": total("read", "reads", "# [row] in its largest batch", (run) => {
    return greatest(committed(run).map(({ rows }) => rows));
  }),
  "sink rows": total(
    "gave",
    "gives",
    "the sink # [row] in its last batch",
    (run) => committed(run).at(-1)?.output ?? 0,
  ),
  "state rows": total("ended with", "ends with", "# [row] of state", (run) => {
    return sum(scenes(run).flatMap(({ state }) => state.map(({ total }) => total)));
  }),
  "records lost": total("lost", "loses", "# [record]", (run) => {
    return sum(scenes(run).flatMap(({ logs }) => logs.map(({ lost }) => lost)));
  }),
  calls: names("called", "calls", "#", ({ entries }) => {
    return entries.flatMap((entry) => (entry.type === "node" || entry.type === "action" ? entry.name : []));
  }),
  operators: measure("names", true)("used", "uses", "#", (run) => columns(run).map(({ label }) => label)),
  plan: names("was planned with", "is planned with", "#", ({ entries }) => {
    // Each query's last plan is the one that ran.
    const plans = new Map(
      ofType(entries, "query").flatMap(({ query, steps }) => steps.map((step) => [query, step] as const)),
    );
    return [...plans.values()].flatMap(({ operators }) => operators.map(({ name }) => name));
  }),
  rules: names("set off", "sets off", "#", ({ entries }) => {
    const steps = ofType(entries, "query").flatMap((query) => query.steps);
    return steps.flatMap(({ phase, title }) => (phase === "rule" ? title : []));
  }),
  advice: names("got the advice", "gets the advice", "#", (run) =>
    ofType(run.entries, "advice").map(({ kind }) => kind),
  ),
  output: text("printed", "prints", "#", ({ entries }) => linesOf(printedBy(entries)).join("\n")),
  error: text(
    "ended with the error",
    "ends with the error",
    "#",
    (run) => ofType(run.entries, "crash")[0]?.summary ?? "",
  ),
  "error line": total("stopped", "stops", "at line #", ({ entries }) => ofType(entries, "crash")[0]?.line ?? 0),
};

export type MeasureName = keyof typeof MEASURES;
export const MEASURE_NAMES = Object.keys(MEASURES) as [MeasureName, ...MeasureName[]];

const pick = <T>(items: T[], nth: number): T | undefined => items.at(nth > 0 ? nth - 1 : nth);

export function measureOf(entries: Entry[], name: MeasureName, { action, line }: Question = {}): Value {
  const all = ofType(entries, "job");
  const call = action && pick([...new Set(all.map((job) => job.call))], action);
  const value = MEASURES[name].of({ entries, jobs: action ? all.filter((job) => job.call === call) : all });
  if (Array.isArray(value)) return [...new Set(value)];
  return line ? (pick(String(value).split("\n"), line) ?? "") : value;
}

/** Why this condition makes no sense for this question, if it does not. */
export function misuse({ measure, action, line }: Question, condition: Condition): string | undefined {
  const { kind, ofJobs } = measure ? MEASURES[measure] : { kind: undefined, ofJobs: false };
  const refuse = (option: string) =>
    `"${option}" does not go with ${measure ? `the measure "${measure}"` : '"value"'}.`;
  if (action && !ofJobs) return refuse("action");
  if (line && measure !== "output") return refuse("line");
  if (kind === "count" && typeof (condition.is ?? 0) !== "number") return `"${measure}" is compared with a number.`;
  const unfit = { count: ["has", "lacks"], names: ["is", "atMost", "atLeast"], text: ["atMost", "atLeast"] };
  const option = kind && unfit[kind].find((key) => key in condition);
  return option && refuse(option);
}

const LONGEST_QUOTE = 240;

export function quote(text: string): string {
  const flat = text.replaceAll("\n", " ⏎ ").replaceAll("`", "'");
  return `\`${flat.length > LONGEST_QUOTE ? `${flat.slice(0, LONGEST_QUOTE)}…` : flat}\``;
}

export const quoteAll = (texts: string[], type?: Intl.ListFormatType): string => listed(texts.map(quote), type);

/** Fills in a measure's wording. `before` is such as "at most ". */
function fill(template: string, value: number | string, before = ""): string {
  if (typeof value === "string") return template.replace("#", () => value).replace(/\[(.+)\]/, "$1s");
  return template
    .replace(/#( \[(.+)\])?/, (_, __, noun) => before + (noun ? counted(value, noun) : value))
    .replace(/\b1 time$/, "once");
}

const subjectOf = ({ action }: Question, whose: string) =>
  action === undefined
    ? `${whose} run`
    : `${whose} ${action === -1 ? "last action" : action < 0 ? `action ${-action} from the end` : `action ${action}`}`;

/** "Your run moved 6 rows through shuffles." */
export function say(question: Question, value: Value, whose: "Your" | "The"): string {
  const shown = typeof value === "number" ? value : quoteAll([value].flat().filter(Boolean)) || "nothing";
  if (!question.measure) return `${quote(question.value ?? "")} was ${shown}.`;
  if (question.measure.startsWith("error") && !value) return `${whose} run ended without an error.`;
  return `${subjectOf(question, whose)} ${fill(MEASURES[question.measure].did, shown)}.`;
}

/** "The run moves at most 4 rows through shuffles". */
export function goalOf(question: Question, { is, atMost, atLeast, has, lacks }: Condition): string {
  const does = question.measure ? MEASURES[question.measure].does : "is #";
  const holding = question.measure ? does : "holds #";
  const bounded = (bound: number | "solution", word: string) =>
    bound === "solution" ? `${fill(does, `${word} as many`)} as the solution` : fill(does, bound, `${word} `);
  const clauses = [
    is !== undefined && (typeof is === "number" ? fill(does, is) : fill(does, quote(String(is)))),
    atLeast !== undefined && bounded(atLeast, "at least"),
    atMost !== undefined && bounded(atMost, "at most"),
    has && fill(holding, quoteAll(has)),
    lacks && `never ${fill(holding, quoteAll(lacks, "disjunction"))}`,
  ];
  const subject = question.measure ? subjectOf(question, "The") : quote(question.value ?? "");
  return `${subject} ${clauses.filter(Boolean).join(", and ")}`;
}

/** `solution` is the same measure of the solution's run. */
export function holds({ is, atMost, atLeast, has, lacks }: Condition, value: Value, solution?: Value): boolean {
  const bound = (limit: number | "solution") => Number(limit === "solution" ? solution : limit);
  const contains = (part: string) => (typeof value === "number" ? String(value) : value).includes(part);
  // Python spells the booleans with a capital.
  const wanted = typeof is === "boolean" ? (is ? "True" : "False") : String(is).trim();
  return (
    (is === undefined || wanted === String(value).trim()) &&
    (atMost === undefined || (typeof value === "number" && value <= bound(atMost))) &&
    (atLeast === undefined || (typeof value === "number" && value >= bound(atLeast))) &&
    (has ?? []).every(contains) &&
    !lacks?.some(contains)
  );
}
