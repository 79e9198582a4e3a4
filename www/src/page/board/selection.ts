// A selected record's path through a job.

import { signal } from "@preact/signals";
import { append } from "../arithmetic";
import type { PlayedJob } from "../story/story";
import type { Chip, Route } from "../story/types";
import type { Scene } from "./layout/job";

/** A record, or all that one column holds in one lane. */
export interface Selection {
  column: number;
  row: number;
  chip: number | null;
}

export const isSame = (a: Selection, b: Selection | null): boolean =>
  a.column === b?.column && a.row === b.row && a.chip === b.chip;

/** What a lesson's step has selected. The student may then select otherwise. */
export const requested = signal<{ played: PlayedJob; selection: Selection } | null>(null);

export interface Path {
  chips: ReadonlySet<number>;
  /** Why it crosses the shuffle that it is about to cross, or else the last one that it did. */
  route: Route | null;
}

const NO_PATH: Path = { chips: new Set(), route: null };

function reach(start: Chip[], next: (chip: Chip) => Chip[]): Chip[] {
  const found = new Set(start);
  for (const chip of found) for (const other of next(chip)) found.add(other);
  return [...found];
}

/** What a record came from and what it becomes, with the records of the same key that it merges with. */
export function pathOf(scene: Scene, id: number | null): Path {
  const chips = scene.columns.flatMap(({ shape }) => shape.column.cells.flatMap((cell) => cell.chips));
  const byId = new Map(chips.map((chip) => [chip.id, chip]));
  const selected = id === null ? undefined : byId.get(id);
  if (!selected) return NO_PATH;
  const children = new Map<number, Chip[]>();
  for (const chip of chips) for (const parent of chip.parents) append(children, parent, chip);

  const parentsOf = (chip: Chip) => chip.parents.flatMap((parent) => byId.get(parent) ?? []);
  const after = reach([selected], (chip) => children.get(chip.id) ?? []);
  const before = reach([selected], parentsOf);
  const kin = reach(after, (chip) => parentsOf(chip).filter(({ key }) => key !== null && key === chip.key));
  const arrived = selected.route ? undefined : parentsOf(selected).find((chip) => chip.route);
  const route = (arrived ?? [...after, ...before].find((chip) => chip.route))?.route ?? null;
  return { chips: new Set([...after, ...before, ...kin].map((chip) => chip.id)), route };
}

/** Everything that can be selected in the columns that have filled, in reading order. */
export function selectable(scene: Scene, filled: (column: number) => boolean): Selection[] {
  return scene.columns
    .filter(({ shape }) => filled(shape.column.id))
    .flatMap(({ shape }) =>
      shape.cells.flatMap(({ cell, chips }) => {
        const place = { column: shape.column.id, row: cell.lane };
        const records: Selection[] = chips.map(({ chip }) => ({ ...place, chip: chip.id }));
        return cell.rows > chips.length ? [...records, { ...place, chip: null }] : records;
      }),
    );
}
