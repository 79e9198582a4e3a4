import { useLayoutEffect, useState } from "preact/hooks";
import { clamp } from "../arithmetic";
import { recall, remember } from "../state/storage";

const [NARROWEST, WIDEST, NUDGE] = [320, 960, 24];

/** Drags the edge between the code and the board. A double click puts it back. */
export function Splitter() {
  const [width, setWidth] = useState(() => Number(recall("side")) || null);
  useLayoutEffect(() => {
    document.documentElement.style.setProperty("--chosen-w", width ? `${width}px` : null);
  }, [width]);
  const resize = (to: number | null) => {
    const bounded = to === null ? null : clamp(Math.round(to), NARROWEST, WIDEST);
    setWidth(bounded);
    remember("side", bounded === null ? null : String(bounded));
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label="Width of the code"
      aria-orientation="vertical"
      aria-valuemin={NARROWEST}
      aria-valuemax={WIDEST}
      aria-valuenow={width ?? 472}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && resize(event.clientX)}
      onDblClick={() => resize(null)}
      onKeyDown={(event) => {
        const nudge = { ArrowLeft: -NUDGE, ArrowRight: NUDGE }[event.key];
        if (!nudge) return;
        event.preventDefault();
        resize((event.currentTarget.parentElement?.offsetWidth ?? 0) + nudge);
      }}
    />
  );
}
