// Keeps the labels of the entity graph off each other.

/** A rectangle, by its middle. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const MAX_ROUNDS = 200;
/** Where along a line its label is tried. */
const POSITIONS = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8];

const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;

export function widthOf(text: string, size: number): number {
  ruler.font = `600 ${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

function overlapOf(a: Box, b: Box): { x: number; y: number } | undefined {
  const x = (a.width + b.width) / 2 - Math.abs(a.x - b.x);
  const y = (a.height + b.height) / 2 - Math.abs(a.y - b.y);
  return x > 0 && y > 0 ? { x, y } : undefined;
}

/** Moves boxes until none overlaps another, each pair along the axis that takes least. */
export function separate(boxes: readonly Box[]): void {
  for (let round = 0, hasMoved = true; hasMoved && round < MAX_ROUNDS; round++) {
    hasMoved = false;
    for (const [at, a] of boxes.entries()) {
      for (const b of boxes.slice(at + 1)) {
        const overlap = overlapOf(a, b);
        if (!overlap) continue;
        const axis = overlap.x < overlap.y ? 'x' : 'y';
        const step = (overlap[axis] / 2 + 1) * (a[axis] < b[axis] ? 1 : -1);
        a[axis] -= step;
        b[axis] += step;
        hasMoved = true;
      }
    }
  }
}

/** A free place on a line for its label, which is then taken. Undefined if there is none. */
export function placeAlong(start: Box, end: Box, size: Pick<Box, 'width' | 'height'>, taken: Box[]): Box | undefined {
  const place = POSITIONS.map((part) => ({
    ...size,
    x: start.x + part * (end.x - start.x),
    y: start.y + part * (end.y - start.y),
  })).find((box) => !taken.some((other) => overlapOf(box, other)));
  if (place) taken.push(place);
  return place;
}
