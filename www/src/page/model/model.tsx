// The Model tab: what is being learnt, as it stands at the playhead.

import { useComputed } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { clamp } from "../arithmetic";
import { Blank } from "../board/blank";
import { lineLabel } from "../format";
import { reducedMotion, useSize } from "../hooks";
import type { Player } from "../state/player";
import type { Session } from "../state/session";
import { Pictures } from "./pictures";
import { finalScenes, sceneAt, titleOf } from "./scene";

/** Below this, pictures are stacked. */
const WIDE = 700;
/** What the heading and the margins take. */
const AROUND = 64;

/** Goes to the end of any model of the run. */
function Chooser({ player }: { player: Player }) {
  const { story, length } = player;
  const scenes = useMemo(() => finalScenes(story.learning, length.value), [story, length.value]);
  return (
    <select
      class="button small"
      aria-label="Go to a finished model"
      value=""
      onChange={({ currentTarget }) => {
        player.seek(Number(currentTarget.value) + 1);
        currentTarget.value = "";
      }}
    >
      <option value="" hidden>
        Go to…
      </option>
      {scenes.map((scene) => (
        <option key={scene.step} value={scene.step}>
          {titleOf(scene)}, {lineLabel(story.steps[(scene.loop?.to ?? scene.step + 1) - 1]?.lines ?? null)}
        </option>
      ))}
    </select>
  );
}

export function ModelView({ session }: { session: Session }) {
  const { player } = session;
  const { learning } = player.story;
  const [ref, size] = useSize<HTMLElement>();
  const progress = useComputed(() => (reducedMotion() ? 1 : clamp(player.playhead.value - player.step.value, 0, 1)));
  const scene = sceneAt(learning, player.step.value);
  const any = learning.loops.size + learning.verdicts.length > 0;
  // What is new comes first.
  useEffect(() => void ref.current?.scrollTo({ top: 0 }), [scene?.loop, scene?.verdicts.length]);
  const room = size.width >= WIDE ? { ...size, height: Math.max(size.height - AROUND, 340) } : undefined;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="model" ref={ref} aria-label="Pictures" tabIndex={0}>
      {scene ? (
        size.width > 0 && <Pictures scene={scene} progress={progress} room={room} />
      ) : any ? (
        <Blank title="Nothing learnt yet">Play on until the program fits a model, or go to a finished one.</Blank>
      ) : (
        <Blank title="No model">
          When a program calls <code>fit()</code>, an evaluator or a graph algorithm, each round is drawn here.
        </Blank>
      )}
      {any && <Chooser player={player} />}
    </section>
  );
}
