// What can be compared: the jobs of one call of an action.

import { append } from "../arithmetic";
import { numbered } from "../format";
import type { Story } from "../story/story";
import type { Node } from "../story/types";
import { actionTitle } from "../views/fields";
import { type JobRun, runOf, type Stretch } from "../views/progress";

/** `show` and adaptive queries run several jobs for one call. */
export interface Work extends Stretch {
  story: Story;
  source: string;
  jobs: [JobRun, ...JobRun[]];
  /** "Job 3", "Jobs 0–2". */
  name: string;
  /** "collect() at line 9". */
  action: string;
  /** An action that shuffles has most to show; a transformation's look at its data, least. */
  interest: number;
}

export function worksOf(story: Story, source: string): Work[] {
  const looks = story.actions.filter((call) => call.transforms);
  const transforms = new Set(looks.map(({ action }) => `${action.name} ${action.lines?.first}`));
  const calls = new Map<number, JobRun[]>();
  for (const played of story.jobs) append(calls, played.job.call, runOf(played));
  return ([...calls.values()] as Work["jobs"][]).map((jobs) => {
    const [first, last] = [jobs[0], jobs.at(-1) ?? jobs[0]];
    const { action, id } = first.played.job;
    const shuffles = jobs.some(({ tasks }) => tasks.some(({ lane }) => lane.shuffleRead.rows > 0));
    return {
      story,
      source,
      jobs,
      from: first.from,
      to: last.to,
      name: numbered("Job", id, last.played.job.id),
      action: actionTitle(action),
      interest: transforms.has(`${action.name} ${action.lines?.first}`) ? 0 : shuffles ? 2 : 1,
    };
  });
}

const MOST_CALLS = 3;
const LONGEST_ARGUMENT = 32;

/** The calls that lead to its action, from a variable before their last shuffle. */
export function recipeOf({ story, source, jobs }: Work): { start: string | null; calls: Node[] } {
  const { action } = jobs[0].played.job;
  const chain: Node[] = [];
  let node = story.nodes.get(action.node ?? -1);
  for (; node && chain.length < 50; node = story.nodes.get(node.parents[0] ?? -1)) chain.push(node);
  const wide = Math.max(
    chain.findIndex(({ kind }) => kind === "wide"),
    0,
  );
  const named = chain.findIndex(({ variable }, index) => index > wide && variable !== null);
  const end = Math.min(named < 0 ? chain.length : named, wide + MOST_CALLS);
  // Of a lambda the story has only the body, which would not read as Python between brackets.
  const code = source.replace(/\s/g, "");
  const shown = ({ name, detail }: Node) =>
    !detail || (detail.length <= LONGEST_ARGUMENT && code.includes(`${name}(${detail.replace(/\s/g, "")}`));
  const nearest = chain.slice(Math.max(wide + 1 - MOST_CALLS, 0), end).reverse();
  const calls = nearest.map((call) => (shown(call) ? call : { ...call, detail: "…" }));
  return { start: chain[end] ? (chain[end].variable ?? "…") : null, calls };
}
