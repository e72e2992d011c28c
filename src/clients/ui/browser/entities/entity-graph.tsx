import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Subgraph } from '../../../../memory/knowledge/traversal.js';
import { addressWith } from '../route.js';
import { placeAlong, widthOf } from './labels.js';
import { layOut, type Spot } from './layout.js';

/** With more, only the relationships of the entity in focus are named. */
const MAX_NAMED = 8;
/** In the drawing's units, as in the style sheet. A spot's box reaches further below its dot than above. */
const SIZE = { font: 10.5, height: 14, drop: 10 };
/** Beyond these, labels would be too small to read, or larger than the page's text. */
const SCALE = { least: 0.8, most: 1.1 };

/** `WorksAt` as "works at". */
export function spoken(relationshipType: string): string {
  return relationshipType.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
}

export function EntityGraph({ graph, centre }: { graph: Subgraph; centre?: string }): VNode {
  const { entities, relationships, truncated } = graph;
  const { spots, viewBox, width } = useMemo(() => layOut(graph), [graph]);
  const [pointed, setPointed] = useState<string>();
  const focus = pointed && spots.has(pointed) ? pointed : centre;
  const spotOf = ({ id }: { id: string }): Spot => spots.get(id) as Spot;
  // Two entities may be related in several ways, which share one line.
  const pairs = new Map<string, Subgraph['relationships']>();
  for (const each of relationships) {
    const pair = String([each.from.id, each.to.id].sort());
    pairs.set(pair, [...(pairs.get(pair) ?? []), each]);
  }
  const taken = [...spots.values()].map((spot) => ({ ...spot, y: spot.y + SIZE.drop }));
  return (
    <figure class="entity-graph">
      <div class="drawing">
        <svg
          viewBox={viewBox}
          aria-label="Entity graph"
          style={{ minWidth: `${SCALE.least * width}px`, maxWidth: `${SCALE.most * width}px` }}
        >
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="18"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto-start-reverse"
          >
            <path d="M0 1 8 4 0 7" />
          </marker>
          {[...pairs].map(([pair, group]) => {
            const { from, to } = group[0] as (typeof group)[number];
            const [start, end] = [spotOf(from), spotOf(to)];
            const isNear = from.id === focus || to.id === focus;
            const goesBack = group.some((each) => each.to.id === from.id);
            const label = [...new Set(group.map(({ relationshipType }) => spoken(relationshipType)))].join(', ');
            const size = { width: widthOf(label, SIZE.font), height: SIZE.height };
            const place = (isNear || pairs.size <= MAX_NAMED) && placeAlong(start, end, size, taken);
            return (
              <g key={pair} class={isNear ? 'tie near' : 'tie'}>
                <path
                  d={`M${start.x} ${start.y} ${end.x} ${end.y}`}
                  marker-end="url(#arrow)"
                  marker-start={goesBack ? 'url(#arrow)' : undefined}
                />
                <title>{`${from.name}, ${to.name}: ${label}`}</title>
                {place && (
                  <text x={place.x} y={place.y + 3}>
                    {label}
                  </text>
                )}
              </g>
            );
          })}
          {entities.map(({ id, name, entityType }) => {
            const { x, y, label } = spotOf({ id });
            const [enter, leave] = [() => setPointed(id), () => setPointed(undefined)];
            return (
              <a
                key={id}
                href={addressWith({ open: id })}
                aria-label={name}
                aria-current={id === centre || undefined}
                data-entity={entityType}
                onPointerEnter={enter}
                onPointerLeave={leave}
                onFocus={enter}
                onBlur={leave}
              >
                <title>{`${name}, ${entityType}`}</title>
                <circle cx={x} cy={y} r={id === centre ? 8 : 6} />
                <text x={x} y={y + 22}>
                  {label}
                </text>
              </a>
            );
          })}
        </svg>
      </div>
      <figcaption class="faint">
        {[...new Set(entities.map(({ entityType }) => entityType))].sort().map((type) => (
          <span key={type} class="dotted" data-entity={type}>
            {type}
          </span>
        ))}
        {truncated && (
          <span>
            Showing the {entities.length} {centre ? 'nearest' : 'best connected'}
          </span>
        )}
      </figcaption>
    </figure>
  );
}
