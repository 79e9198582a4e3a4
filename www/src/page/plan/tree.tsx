// A plan's operators as cards, the sources at the bottom.

import { ArrowUp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { counted, lineLabel } from "../format";
import { ShuffleIcon } from "../icons";
import type { Session } from "../state/session";
import type { Lines, PlanOperator } from "../story/types";
import { BoardButton } from "../views/parts";
import { type Branch, type Change, isExchange, isGone, nameOf, type Word, wordsOf } from "./changes";
import type { Progress } from "./rows";

export interface TreeProps {
  session: Session;
  /** Set for the plan that ran. */
  progress?: Map<Branch, Progress>;
  /** Whether every operator gives its reason, or only those that changed. */
  explainsAll: boolean;
  /** The DataFrame that the playhead is defining. */
  defining?: number;
  linesOf(operator: PlanOperator): Lines | null;
  selected?: Branch;
  select(branch?: Branch): void;
}

const BADGES: Partial<Record<Change, string>> = {
  added: "new",
  changed: "changed",
  removed: "removed",
  moved: "moved here",
  left: "was here",
};

/** Column numbers matter only when names clash, so they are faint. A list may break after any comma. */
const faintIds = (text: string): ComponentChildren =>
  text.split(/(#\d+L?|(?<=,)(?=\S))/).map((part, index) => {
    if (index % 2 === 0) return part;
    return part ? <small key={index}>{part}</small> : <wbr key={index} />;
  });

const marked = (words: Word[], Mark: "ins" | "del") =>
  words.map(({ text, differs }, index) => (differs ? <Mark key={index}>{faintIds(text)}</Mark> : faintIds(text)));

export function Tree({ branch, ...props }: TreeProps & { branch: Branch }) {
  return (
    <li>
      {props.progress && <Rows branch={branch} progress={props.progress.get(branch)} />}
      <Card branch={branch} {...props} />
      {branch.inputs.length > 0 && (
        <ul>
          {branch.inputs.map((input, index) => (
            <Tree key={index} branch={input} {...props} />
          ))}
        </ul>
      )}
    </li>
  );
}

function Rows({ branch, progress }: { branch: Branch; progress?: Progress }) {
  if (isGone(branch) || !progress?.runs) return <span class="plan-rows" />;
  return (
    <span class={`plan-rows ${progress.rows === undefined ? "pending" : "counted"}`}>
      <span>
        <ArrowUp size={12} />
        {progress.rows === undefined ? "? rows" : counted(progress.rows, "row")}
      </span>
    </span>
  );
}

function Card({
  branch,
  session,
  progress,
  explainsAll,
  defining,
  linesOf,
  selected,
  select,
}: TreeProps & { branch: Branch }) {
  const { operator, before, change } = branch;
  const [open, lines, run] = [selected === branch, linesOf(operator), progress?.get(branch)];
  const [was, is] = before ? wordsOf(before.arguments, operator.arguments) : [];
  const renamed = before && nameOf(before) !== nameOf(operator);
  const now = run?.now || (defining !== undefined && operator.node === defining && !isGone(branch));
  const explained = !isGone(branch) && (open || explainsAll || change !== "same");
  const classes = ["plan-card", change, now && "now", open && "open", run?.runs && run.rows === undefined && "pending"];
  return (
    <div class={classes.filter(Boolean).join(" ")} data-operator={operator.name}>
      <button type="button" aria-expanded={open} onClick={() => select(open ? undefined : branch)}>
        <span class="plan-tags">
          {BADGES[change] && <em>{BADGES[change]}</em>}
          {lineLabel(lines)}
        </span>
        <strong>
          {isExchange(operator) && <ShuffleIcon size={14} />}
          {operator.name}
        </strong>{" "}
        <code>{is && !renamed ? marked(is, "ins") : faintIds(operator.arguments)}</code>
      </button>
      {was && (renamed || was.some(({ differs }) => differs)) && (
        <p class="plan-was">
          was <code>{renamed ? <del>{before.name}</del> : marked(was, "del")}</code>
        </p>
      )}
      {explained && operator.note && <p class="plan-note">{operator.note}</p>}
      {open && (
        <p class="plan-meaning">
          {session.player.story.queries.glossary.get(nameOf(operator))}
          {run && !run.runs && !isGone(branch) && " No task ran it for this query."}
          {run?.step !== undefined && <BoardButton session={session} step={run.step} what={operator.name} />}
        </p>
      )}
    </div>
  );
}
