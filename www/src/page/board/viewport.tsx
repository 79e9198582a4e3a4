// A scrolling window on a drawing, which follows the playhead.

import { type ReadonlySignal, useComputed, useSignal } from "@preact/signals";
import { Maximize2, Minimize2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "../arithmetic";
import { reducedMotion } from "../hooks";
import type { Box, Size } from "./layout/geometry";

export interface Camera {
  scale: number;
  /** The drawing's coordinates at the corner of the window. */
  left: ReadonlySignal<number>;
  top: ReadonlySignal<number>;
  /** Whether something is near enough to the window to be worth drawing. */
  near(x: number, width: number): boolean;
}

interface Props {
  label: string;
  view: Size;
  drawing: Size & { scale: number };
  /** What to keep in sight. */
  focus: Box | null;
  onKeyDown?(event: KeyboardEvent): void;
  onBackground?(): void;
  /** HTML over the drawing, which scrolls with it. */
  overlay?(camera: Camera): ComponentChildren;
  children(camera: Camera): ComponentChildren;
}

const CLEARANCE = 28;
const TILE = 800;
const SMALLEST_OVERVIEW = 0.15;

/** The least scroll that shows a stretch; of one too long to fit, its `end` or its start. */
function reveal(scroll: number, window: number, start: number, length: number, end: boolean): number {
  const clearance = clamp((window - length) / 2, 0, CLEARANCE * 4);
  const [latest, earliest] = [start - clearance, start + length + clearance - window];
  if (earliest > latest + 1) return end ? earliest + CLEARANCE : latest - CLEARANCE / 2;
  return start >= scroll && start + length <= scroll + window ? scroll : clamp(scroll, earliest, latest);
}

export function Viewport({ label, view, drawing, focus, onKeyDown, onBackground, overlay, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [whole, setWhole] = useState(false);
  const fitted = Math.max(Math.min(view.width / drawing.width, view.height / drawing.height), SMALLEST_OVERVIEW);
  const overflows = fitted < drawing.scale - 0.005;
  const scale = whole && overflows ? fitted : drawing.scale;
  const [width, height] = [Math.floor(drawing.width * scale), Math.floor(drawing.height * scale)];

  const scrolled = useSignal({ left: 0, top: 0, right: false, below: false });
  const tile = useComputed(() => Math.round(scrolled.value.left / TILE)).value;
  const left = useComputed(() => scrolled.value.left);
  const top = useComputed(() => scrolled.value.top);
  const edges = useComputed(() => {
    const { left, right, below } = scrolled.value;
    return `viewport${left > 0 ? " more-left" : ""}${right ? " more-right" : ""}${below ? " more-below" : ""}`;
  });
  const measure = () => {
    if (!scroller.current) return;
    const { scrollLeft, scrollTop } = scroller.current;
    const [right, below] = [scrollLeft + view.width < width - 16, scrollTop + view.height < height - 16];
    scrolled.value = { left: scrollLeft / scale, top: scrollTop / scale, right, below };
  };

  const followed = useRef<Size | null>(null);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !focus) return measure();
    const fresh = followed.current !== drawing;
    followed.current = drawing;
    const left = reveal(fresh ? 0 : element.scrollLeft, view.width, focus.x * scale, focus.width * scale, true);
    const top = reveal(fresh ? 0 : element.scrollTop, view.height, focus.y * scale, focus.height * scale, false);
    const far = Math.abs(left - element.scrollLeft) > 2 * view.width;
    element.scrollTo({ left, top, behavior: fresh || far || reducedMotion() ? "instant" : "smooth" });
    measure();
  }, [drawing, scale, focus?.x, focus?.y, focus?.width, focus?.height]);

  const near = (x: number, length: number) =>
    x + length > (tile - 1) * TILE && x < (tile + 1) * TILE + view.width / scale;
  const camera = { scale, left, top, near };
  return (
    <div class={edges}>
      {/* biome-ignore lint/a11y/useSemanticElements: it is a scrolling picture, not a form */}
      <div
        class="scroller"
        ref={scroller}
        role="group"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it and selects in it
        tabIndex={0}
        style={{
          overflowX: width > view.width ? "auto" : "hidden",
          overflowY: height > view.height ? "auto" : "hidden",
        }}
        onScroll={measure}
        onKeyDown={onKeyDown}
        onClick={({ target }) =>
          target instanceof Element && !target.closest("[role=button], .card") && onBackground?.()
        }
      >
        <div
          class={`drawing ${scale === drawing.scale ? "" : "whole"}`}
          style={{ width: `${width}px`, height: `${height}px` }}
        >
          {/* biome-ignore lint/a11y/noSvgWithoutTitle: the group around it has the name, and a title would be a tooltip everywhere */}
          <svg width={width} height={height} viewBox={`0 0 ${drawing.width} ${drawing.height}`}>
            {children(camera)}
          </svg>
          {overlay?.(camera)}
        </div>
      </div>
      {overflows && (
        <button type="button" class="button small zoom" onClick={() => setWhole(!whole)}>
          {whole ? <Maximize2 size={13} /> : <Minimize2 size={13} />}
          {whole ? "Zoom in" : "See all"}
        </button>
      )}
    </div>
  );
}
