// The pieces that every board is drawn with.

import type { ComponentChildren } from "preact";
import { ShuffleIcon } from "../icons";
import { CHIP, type Face } from "./layout/chip";
import { type Box, centre } from "./layout/geometry";
import { textWidth } from "./layout/text";

export function Rect({ box, radius, class: name }: { box: Box; radius: number; class?: string }) {
  return <rect class={name} x={box.x} y={box.y} width={Math.max(box.width, 0)} height={box.height} rx={radius} />;
}

export function Centred({ box, class: name, children }: { box: Box; class: string; children: ComponentChildren }) {
  return (
    <text class={`middle ${name}`} {...centre(box)}>
      {children}
    </text>
  );
}

export function ChipBody({ box, face }: { box: Box; face: Face }) {
  const { x, y } = centre(box);
  const value = { class: "chip-value", "font-size": face.valueSize };
  return (
    <>
      <Rect box={box} radius={face.slim ? 6 : 8} />
      {face.key === null ? (
        <text {...value} x={x} y={y} text-anchor="middle">
          {face.value}
        </text>
      ) : face.slim ? (
        <>
          <text class="chip-key" x={box.x + CHIP.padding} y={y}>
            {face.key}
          </text>
          <text {...value} x={box.x + box.width - CHIP.padding} y={y} text-anchor="end">
            {face.value}
          </text>
        </>
      ) : (
        <>
          <text class="chip-key" x={x} y={y - 9} text-anchor="middle">
            {face.key}
          </text>
          <text {...value} x={x} y={y + 9} text-anchor="middle">
            {face.value}
          </text>
        </>
      )}
    </>
  );
}

/** Makes a drawn thing a button. The keyboard reaches these through the board's arrow keys, not by Tab. */
export function Pressable(props: {
  label: string;
  class: string;
  pressed?: boolean;
  onPress(): void;
  children: ComponentChildren;
}) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button
    <g class={props.class} role="button" aria-pressed={props.pressed} onClick={props.onPress}>
      <title>{props.label}</title>
      {props.children}
    </g>
  );
}

/** Without the margin that `textWidth` errs by. */
export const headingWidth = (text: string): number => textWidth(text, 15) * 0.97;

/** A heading that turns yellow when it is now. `x` is where its text starts. */
export function Heading({ x, y, text, now }: { x: number; y: number; text: string; now: boolean }) {
  const width = headingWidth(text);
  return (
    <>
      {now && <Rect class="now-pill" box={{ x: x - 9, y: y - 13, width: width + 18, height: 26 }} radius={13} />}
      <text class={`heading ${now ? "now" : ""}`} x={x} y={y}>
        {text}
      </text>
    </>
  );
}

export function ShuffleSign({ gap, now, note }: { gap: Box; now: boolean; note: string }) {
  const { x } = centre(gap);
  return (
    <g class={`shuffle-sign ${now ? "now" : ""}`}>
      <Rect
        class={now ? "now-pill" : "sign-pill"}
        box={{ x: x - 54, y: gap.y + 7, width: 108, height: 30 }}
        radius={15}
      />
      <ShuffleIcon x={x - 43} y={gap.y + 13} size={18} />
      <text x={x - 18} y={gap.y + 22}>
        Shuffle
      </text>
      <text class="middle small haloed" x={x} y={gap.y + 52}>
        {note}
      </text>
    </g>
  );
}
