// The playhead, and the clock that moves it.

import { batch, computed, signal } from "@preact/signals";
import { clamp } from "../arithmetic";
import { glide, play, startOf, stepAt } from "../story/playhead";
import { Story } from "../story/story";
import type { Entry, Step } from "../story/types";

export const SPEEDS = [0.5, 1, 2, 4];
/** Stepping back rewinds faster than it played. */
const REWIND = 2.5;
/** A hidden tab gets no frames, and should resume where it was. */
const LONGEST_FRAME = 100;
/** Following a live stream, play is this much faster for each step that it is behind, and skips past the second figure. */
const HURRY = 8;
const MOST_BEHIND = 5;

/** A crash and its replay, which are played at their own pace however far that leaves play behind. */
function isSetback(step: Step | undefined): boolean {
  if (step?.focus.type !== "stream") return false;
  const { phase, scenes } = step.focus;
  return phase === "crash" || (phase === "batch" && scenes[0]?.batches.at(-1)?.replay === true);
}

export class Player {
  /** A story grows in place, so each change is a new wrapper around it. */
  private readonly told = signal({ story: new Story() });
  /** More of the story may still arrive. */
  readonly live = signal(false);
  readonly playhead = signal(0);
  readonly playing = signal(false);
  readonly speed = signal(1);
  readonly length = computed(() => this.story.steps.length);
  /** The Stream tab is open, so play passes over all but the steps of streams. */
  readonly streaming = signal(false);
  /** Those steps come in real time, and play keeps up with them. */
  readonly following = signal(false);
  readonly step = computed(() => {
    const step = stepAt(this.playhead.value);
    return this.stops?.findLast((stop) => stop <= step) ?? step;
  });
  /** How many steps are complete. */
  readonly complete = computed(() => Math.floor(this.playhead.value));
  /** The step that the board shows, and how far through it the playhead is. */
  readonly shown = computed(() => this.story.steps[this.step.value]?.shows ?? 0);
  readonly progress = computed(() => clamp(this.playhead.value - this.shown.value, 0, 1));
  readonly moving = computed(() => this.progress.value < 1);
  readonly atEnd = computed(() => this.playhead.value >= this.length.value);
  /** At the end, with no more to come. A notebook's streams go on after its cells have ended. */
  readonly over = computed(() => this.atEnd.value && !this.live.value && !this.following.value);

  private target: number | undefined;
  /** Where playing stops, short of the end. */
  private until = Number.POSITIVE_INFINITY;
  private rested = 0;
  private ticking = false;

  get story(): Story {
    return this.told.value.story;
  }

  /** The steps that are played, if not all are. */
  private get stops(): number[] | undefined {
    return this.streaming.value && this.story.streamSteps.length > 0 ? this.story.streamSteps : undefined;
  }

  /** Starts an empty story, which plays as it arrives. */
  begin(live: boolean): void {
    batch(() => {
      this.told.value = { story: new Story() };
      this.live.value = live;
      this.seek(0);
      if (live) this.play();
    });
  }

  /** Goes over to a fork of the story, at a place that both share. */
  adopt(story: Story, playhead: number): void {
    batch(() => {
      this.told.value = { story };
      this.live.value = true;
      this.seek(playhead);
    });
  }

  add(entries: Entry[]): void {
    const { story } = this;
    const before = story.forgotten.steps;
    story.add(entries);
    const { at, steps } = story.forgotten;
    const playhead = this.playhead.value;
    batch(() => {
      this.told.value = { story };
      if (steps === before || playhead <= at) return;
      this.playhead.value = Math.max(playhead - (steps - before), at + 1);
      this.target = undefined;
    });
    this.wake();
  }

  finish(): void {
    this.live.value = false;
    this.wake();
  }

  play(until = Number.POSITIVE_INFINITY): void {
    this.until = until;
    if (this.over.value) this.playhead.value = 0;
    this.target = undefined;
    this.rested = Number.POSITIVE_INFINITY;
    this.playing.value = true;
    this.wake();
  }

  pause(): void {
    this.playing.value = false;
    this.target = undefined;
  }

  toggle(): void {
    if (this.playing.value) this.pause();
    else this.play();
  }

  seek(playhead: number): void {
    batch(() => {
      this.pause();
      this.playhead.value = clamp(playhead, 0, this.length.value);
    });
  }

  /** Plays one step and stops after it. */
  show(step: number): void {
    this.seek(startOf(step));
    this.glideTo(step + 1);
  }

  /** A second press first completes the step that the last one began. */
  stepBy(direction: 1 | -1): void {
    if (this.target !== undefined) this.playhead.value = this.target;
    const now = this.playhead.value;
    this.pause();
    const { stops } = this;
    const next = stops?.find((stop) => stop >= Math.floor(now));
    if (stops && direction < 0) this.seek((stops.findLast((stop) => stop < this.step.value) ?? this.step.value) + 1);
    else if (next !== undefined) this.show(next);
    else if (stops) this.toEnd();
    else this.glideTo(direction > 0 ? Math.floor(now) + 1 : Math.ceil(now) - 1);
  }

  toStart(): void {
    this.seek((this.stops?.[0] ?? 0) + 1);
  }

  toEnd(): void {
    this.seek(this.length.value);
  }

  private glideTo(target: number): void {
    this.target = Math.min(Math.max(target, 1), this.length.value);
    this.wake();
  }

  private wake(): void {
    if (this.ticking) return;
    this.ticking = true;
    let before: number | undefined;
    const frame = (now: number) => {
      this.ticking = this.tick(Math.min(now - (before ?? now), LONGEST_FRAME) * this.speed.value);
      before = now;
      if (this.ticking) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  /** Returns whether there is more to do. */
  private tick(elapsed: number): boolean {
    const { steps } = this.story;
    const playhead = this.playhead.value;
    if (this.target !== undefined) {
      this.playhead.value = glide(steps, playhead, this.target, this.target < playhead ? elapsed * REWIND : elapsed);
      if (this.playhead.value === this.target) this.target = undefined;
      return true;
    }
    if (this.over.value) this.playing.value = false;
    if (!this.playing.value || this.atEnd.value) return false;
    const ahead = this.stops?.filter((stop) => stop >= Math.floor(playhead));
    const hurries = this.following.value && !isSetback(steps[this.step.value]);
    const behind = hurries ? (ahead?.length ?? 0) : 0;
    const clock = play(steps, { playhead, rested: this.rested }, elapsed * (behind * HURRY || 1));
    if (ahead && clock.playhead > playhead) {
      const next = behind > MOST_BEHIND ? (ahead.find((stop) => isSetback(steps[stop])) ?? ahead.at(-2)) : ahead[0];
      clock.playhead = Math.max(clock.playhead, next === undefined ? steps.length : startOf(next));
    }
    if (elapsed > 0) this.rested = clock.rested;
    if (clock.playhead < this.until) this.playhead.value = clock.playhead;
    else this.seek(this.until);
    return true;
  }
}
