// A graph algorithm's pictures: messages on their way along the edges, and how many of them change partition.

import "../styles/graph.css";
import { useMemo, useState } from "preact/hooks";
import type { GraphSketch } from "../../generated/GraphSketch";
import type { GraphState } from "../../generated/GraphState";
import type { Holding } from "../../generated/Holding";
import { clamp, greatest, sum } from "../arithmetic";
import { mix } from "../board/layout/geometry";
import { shorten } from "../board/layout/text";
import { fillAt, shareAt } from "../board/motion";
import { counted, figure } from "../format";
import { useSize } from "../hooks";
import { Card } from "../model/card";
import { place, route } from "./layout";
import { looksOf } from "./looks";

const USUAL_WIDTH = 600;
/** With less room than this for each vertex, in square pixels, its value is left to its tooltip. */
const ROOM_FOR_VALUES = 6500;

const KEYS: Record<Holding, string> = {
  rank: "Size is rank, width is the rank that flows, and colour is partition.",
  label: "Under each name is its label.",
  distance: "Colour is the distance to the nearest landmark.",
  triangles: "Size is triangles, and colour is partition.",
};

interface Props {
  sketch: GraphSketch;
  /** Up to the playhead, and to the end. */
  states: GraphState[];
  all: GraphState[];
  /** How far the last of `states` has come. */
  share: number;
  height: number;
}

function noteOn({ holds, vertices, all_vertices: count }: GraphSketch, state?: GraphState): string {
  const leaked = state && Math.abs(state.scale - 1) > 0.005;
  return [
    state?.rule,
    KEYS[holds],
    vertices.length < count && `These are the ${vertices.length} best-connected vertices.`,
    leaked && `At the end, ranks are scaled to make up the total: × ${state.scale.toFixed(2)} as they stand.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function GraphCard({ sketch, states, all, share, height }: Props) {
  const [holder, size] = useSize<HTMLDivElement>();
  const [byPartition, setByPartition] = useState(false);
  const width = size.width || USUAL_WIDTH;
  const room = (width * height) / Math.max(sketch.vertices.length, 1);
  const points = useMemo(() => place(sketch, { width, height }, byPartition), [sketch, width, height, byPartition]);
  const looks = useMemo(() => looksOf(sketch, all, clamp(Math.sqrt(room) / 4.5, 9, 24)), [sketch, all.length, room]);

  const [before, state] = [states.at(-2), states.at(-1)];
  const [old, fresh, filled] = [looks(before ?? state), looks(state), fillAt(share, "together")];
  const now = (filled < 0.5 ? old : fresh).map((look, index) => ({
    ...look,
    radius: mix(old[index]?.radius ?? 0, fresh[index]?.radius ?? 0, filled),
  }));
  const largest = greatest(state?.readings.map(({ sent }) => sent ?? 0) ?? []) || 1;
  const edges = sketch.edges.flatMap(([source, target]) => {
    const [from, to] = [points[source], points[target]];
    if (!from || !to) return [];
    const way = route(from, to, [now[source]?.radius ?? 0, now[target]?.radius ?? 0]);
    const crosses = sketch.vertices[source]?.partition !== sketch.vertices[target]?.partition;
    const senders = [state?.heading !== "backward" && source, state?.heading !== "forward" && target];
    const messages = senders.flatMap((sender, backward) => {
      const sent = sender !== false && before ? state?.readings[sender]?.sent : null;
      const travelled = shareAt(share, "together");
      if (!sent) return [];
      const [size, colour] = [Math.sqrt(sent / largest), old[Number(sender)]?.colour];
      return { ...way.at(backward ? 1 - travelled : travelled), size, colour };
    });
    return { ...way, crosses, messages };
  });
  const lane = width / sketch.partitions;
  const title = `${figure(sketch.all_vertices)} ${sketch.all_vertices === 1 ? "vertex" : "vertices"}, ${counted(sketch.all_edges, "edge")}`;
  const toggle = (
    <label class="graph-toggle">
      <input type="checkbox" checked={byPartition} onChange={() => setByPartition(!byPartition)} /> Group by partition
    </label>
  );
  return (
    <Card title={title} aside={toggle} note={noteOn(sketch, state)}>
      <div ref={holder}>
        <svg class="graph" viewBox={`0 0 ${width} ${height}`} role="img" aria-label="The graph">
          {Array.from({ length: byPartition ? sketch.partitions : 0 }, (_, partition) => (
            <g key={partition} class="graph-lane" transform={`translate(${partition * lane} 0)`}>
              <rect x={2} width={lane - 4} height={height} rx={10} />
              <text x={lane / 2} y={16}>
                {lane > 84 ? `Partition ${partition}` : partition}
              </text>
            </g>
          ))}
          {edges.map(({ path, head, messages: [first] }, index) => (
            <g key={index} class={`graph-edge ${first ? `used ${first.colour}` : ""}`}>
              <path d={path} stroke-width={first ? 0.75 + 2.25 * first.size ** 2 : 1.25} />
              <polygon points="2,0 -7,-4 -7,4" transform={head} />
            </g>
          ))}
          {sketch.vertices.map(({ id, partition, marked }, index) => {
            const [point, look] = [points[index], now[index]];
            if (!point || !look) return null;
            return (
              <g key={index} class={`graph-vertex ${look.colour}`} transform={`translate(${point.x} ${point.y})`}>
                <title>{`${id}, in partition ${partition}: ${look.text}`}</title>
                {marked && <circle class="graph-mark" r={look.radius + 4} />}
                <circle r={look.radius} />
                <text y={look.radius + 13}>{shorten(id, room > ROOM_FOR_VALUES ? 84 : 52, 11.5)}</text>
                {room > ROOM_FOR_VALUES && (
                  <text y={look.radius + 25} class="graph-value">
                    {shorten(look.text, 104, 11.5)}
                  </text>
                )}
              </g>
            );
          })}
          {filled < 1 &&
            edges.flatMap(({ crosses, messages }) =>
              messages.map(({ x, y, size }) => (
                <circle
                  class={`graph-message ${crosses ? "crosses" : ""}`}
                  cx={x}
                  cy={y}
                  r={(2 + 3.5 * size) * (1 - filled)}
                />
              )),
            )}
        </svg>
      </div>
    </Card>
  );
}

export function TrafficCard({ state: { traffic } }: { state: GraphState }) {
  const [all, most] = [sum(traffic.flat()), greatest(traffic.flat()) || 1];
  const crossing = all - sum(traffic.map((received, partition) => received[partition] ?? 0));
  const note =
    "From partition to partition, counted once combined. Those that change partition are yellow, here and in the graph.";
  return (
    <Card title="Messages" aside={`${figure(crossing)} of ${figure(all)} change partition`} note={note}>
      <table class="matrix traffic">
        <thead>
          <tr>
            <td />
            {traffic.map((_, receiver) => (
              <th key={receiver}>to {receiver}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {traffic.map((_, sender) => (
            <tr key={sender}>
              <th>from {sender}</th>
              {traffic.map((received, receiver) => (
                <td
                  key={receiver}
                  class={sender === receiver ? "" : "crosses"}
                  style={{ "--heat": (received[sender] ?? 0) / most }}
                >
                  {figure(received[sender] ?? 0)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
