import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { clip } from '../../../../common/text.js';
import type { Subgraph } from '../../../../memory/knowledge/traversal.js';
import { type Box, separate, widthOf } from './labels.js';

const TICKS = 300;
/** The page is wider than it is high, and so are labels. */
const STRETCH = 1.25;
const MAX_LABEL_LENGTH = 24;
/** In the drawing's units. A small graph is not blown up beyond `least`. */
const SIZE = { font: 12, gap: 8, height: 40, margin: 36, least: { width: 560, height: 200 } };

/** A dot with its label under it. */
export interface Spot extends Box {
  id: string;
  label: string;
}

export interface GraphLayout {
  spots: Map<string, Spot>;
  viewBox: string;
  width: number;
}

/** Settled before it is shown, and the same each time for the same graph. */
export function layOut({ entities, relationships }: Subgraph): GraphLayout {
  // Given no position, a node gets one on a spiral.
  const spots = entities.map(({ id, name }): Spot => {
    // Paths differ at their ends.
    const label =
      name.includes('/') && name.length > MAX_LABEL_LENGTH
        ? `…${name.slice(1 - MAX_LABEL_LENGTH)}`
        : clip(name, MAX_LABEL_LENGTH);
    return { id, label, x: NaN, y: NaN, width: widthOf(label, SIZE.font) + SIZE.gap, height: SIZE.height };
  });
  const links = relationships.map(({ from, to }) => ({ source: from.id, target: to.id }));
  const halfWidth = ({ width }: Spot): number => width / 2;
  const ties = forceLink<Spot, (typeof links)[number]>(links).id(({ id }) => id);
  // Nodes first slide freely through each other, which untangles them. Only then do their labels get room.
  const simulation = forceSimulation(spots)
    .stop()
    .velocityDecay(0.15)
    .force('ties', ties.distance(90))
    .force('charge', forceManyBody().strength(-500))
    .force('x', forceX().strength(0.06))
    .force('y', forceY().strength(0.08))
    .tick(TICKS);
  simulation.velocityDecay(0.4).force(
    'labels',
    forceCollide<Spot>((spot) => Math.max(28, halfWidth(spot) / STRETCH)),
  );
  simulation.alpha(0.1).tick(TICKS);
  for (const spot of spots) spot.x *= STRETCH;
  separate(spots);
  const span = (values: number[], least: number): [start: number, length: number] => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const length = Math.max(least, high - low + 2 * SIZE.margin);
    return [(low + high - length) / 2, length];
  };
  const [left, width] = span(
    spots.flatMap((spot) => [spot.x - halfWidth(spot), spot.x + halfWidth(spot)]),
    SIZE.least.width,
  );
  const [top, height] = span(
    spots.map(({ y }) => y),
    SIZE.least.height,
  );
  return { spots: new Map(spots.map((spot) => [spot.id, spot])), viewBox: `${left} ${top} ${width} ${height}`, width };
}
