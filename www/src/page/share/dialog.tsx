import { useEffect, useState } from "preact/hooks";
import { sum } from "../arithmetic";
import { FROM_FILE } from "../course/catalog";
import { bytes, counted, figure, messageOf } from "../format";
import { CopyField } from "../frame/copy-field";
import { Dialog } from "../frame/dialog";
import { withImages } from "../notebook/stored-images";
import { dialog } from "../state/notices";
import { addressOf } from "../state/route";
import type { Session } from "../state/session";
import { LINK_FORMAT } from "./format";
import { type Candidate, firstChoice, type Gathered, gather, withFiles } from "./gather";
import { MOST_FILE_BYTES, pack } from "./link";

/** Past this, some mail and chat programs cut a link. */
const LONG_LINK = 2000;
const MOST_LISTED = 50;

type Route = Record<string, string>;

export async function share(session: Session): Promise<void> {
  session.player.pause();
  dialog.value = <Share session={session} gathered={await gather(session)} />;
}

function snippetOf(route: Route): string {
  const source = addressOf(route, "embed").replaceAll("&", "&amp;");
  return `<iframe src="${source}" title="Shuffleboard" width="100%" height="600" style="border: 1px solid #ccc" loading="lazy"></iframe>`;
}

function Share({ session, gathered }: { session: Session; gathered: Gathered }) {
  const { route } = session.program.value;
  const lesson = route?.lesson ? route : undefined;
  const [asLesson, setAsLesson] = useState(lesson !== undefined);
  const [chosen, setChosen] = useState(() => firstChoice(gathered.candidates));
  const [atStep, setAtStep] = useState(true);
  const [packed, setPacked] = useState<{ chosen: unknown; code?: string; fault?: string }>();
  useEffect(() => {
    const shared = withFiles(gathered, chosen);
    withImages(shared.source)
      .then((source) => pack({ ...shared, source }))
      .then(
        (code) => setPacked({ chosen, code }),
        (error) => setPacked({ chosen, fault: messageOf(error) }),
      );
  }, [chosen]);

  const { player, view } = session;
  const stepped = gathered.ran && player.playhead.value > 0;
  const place: Route = {
    ...(stepped && atStep && { at: String(Math.ceil(player.playhead.value * 1000) / 1000) }),
    ...(view.value !== "Board" && { view: view.value }),
  };
  const { code, fault } = packed?.chosen === chosen ? packed : {};
  // The code comes last, so that a link which is cut anywhere fails its checksum.
  const target = asLesson ? lesson : code && { ...place, code };
  const whole = target ? { v: String(LINK_FORMAT), ...target } : undefined;
  const link = whole ? addressOf(whole) : "";
  const faults = gathered.program.scenario?.faults?.length ?? 0;
  return (
    <Dialog title="Share" class="form">
      {lesson && (
        <fieldset class="options" aria-label="What to share">
          <label>
            <input type="radio" name="what" checked={asLesson} onChange={() => setAsLesson(true)} />
            This step of the lesson
          </label>
          <label>
            <input type="radio" name="what" checked={!asLesson} onChange={() => setAsLesson(false)} />
            The code in the editor, and its run
          </label>
        </fieldset>
      )}
      {asLesson ? (
        <p>
          Whoever opens it sees the lesson with their own code and progress, not yours.
          {lesson?.course?.startsWith(FROM_FILE) && " This course came from a file, which they must have loaded too."}
        </p>
      ) : (
        <>
          <p>
            The link itself holds the code
            {faults > 0 ? `, its settings and ${counted(faults, "fault")}` : " and its settings"}: nothing is uploaded.
            Whoever opens it presses Run, {gathered.ran ? " and gets the same run." : " and it runs from the top."}
          </p>
          {stepped && (
            <label class="option">
              <input type="checkbox" checked={atStep} onChange={() => setAtStep(!atStep)} />
              Stop at step {figure(player.step.value + 1)} of {figure(player.length.value)}, where you are now
            </label>
          )}
          <FileChoice candidates={gathered.candidates} chosen={chosen} onChange={setChosen} />
          {fault && (
            <p class="warning" role="alert">
              {fault}
            </p>
          )}
        </>
      )}
      <CopyField label="Link" text={link} primary />
      {link.length > LONG_LINK && (
        <small>
          It is {figure(link.length)} characters long. Some mail and chat programs cut links of this length.
        </small>
      )}
      <CopyField label="Embed in a page" text={whole ? snippetOf(whole) : ""} />
    </Dialog>
  );
}

function FileChoice(props: { candidates: Candidate[]; chosen: Set<string>; onChange(chosen: Set<string>): void }) {
  const { candidates, chosen, onChange } = props;
  if (candidates.length === 0) return null;
  const taken = sum(candidates.map(({ path, content }) => (chosen.has(path) ? content.length : 0)));
  const leftOut = candidates.filter(({ path, used }) => used && !chosen.has(path));
  const toggle = (path: string) => {
    const next = new Set(chosen);
    if (!next.delete(path)) next.add(path);
    onChange(next);
  };
  return (
    <fieldset class="options">
      <legend>
        Files in the link{" "}
        <span class="muted">
          {bytes(taken)} of {bytes(MOST_FILE_BYTES)}
        </span>
      </legend>
      <div class="option-list">
        {candidates.slice(0, Math.max(MOST_LISTED, chosen.size)).map(({ path, content: { length } }) => (
          <label key={path}>
            <input
              type="checkbox"
              checked={chosen.has(path)}
              disabled={!chosen.has(path) && taken + length > MOST_FILE_BYTES}
              onChange={() => toggle(path)}
            />
            <code>{path}</code>
            <span class="muted">{bytes(length)}</span>
          </label>
        ))}
      </div>
      {leftOut.length > 0 && (
        <small class="warning">
          The program seems to read {leftOut.length === 1 ? leftOut[0]?.path : counted(leftOut.length, "file")}, which
          the link leaves out. Send that separately.
        </small>
      )}
    </fieldset>
  );
}
