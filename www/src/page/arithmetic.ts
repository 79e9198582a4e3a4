export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** `Math.max` for lists too long to spread. */
export const greatest = (values: number[], floor = 0): number => values.reduce((a, b) => Math.max(a, b), floor);

/** Code that also runs in Node 20 has no `Map.groupBy`. */
export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
