// Finding an entry point by its name, or a route by an address that it answers.

import type { CodeIndex, Place } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import { distinctPlaces } from '../graph/places.js';

export function placeWithKey(index: CodeIndex, { path, key }: { path: string; key: string }): Place | undefined {
  const file = index.file(path);
  const definition = file && index.outline(file).find((each) => each.key === key);
  return file && definition && { file, definition };
}

/** Takes `POST /orders/:id`, `/orders/42`, `on order.paid` or `order.paid`. */
export function entriesCalled({ index, entryPoints }: Project, text: string): Place[] {
  const isNamed = (label: string): boolean => label === text || label.slice(label.indexOf(' ') + 1) === text;
  const named = entryPoints.all.filter(({ labels }) => labels.some(isNamed));
  const [, method, address] = /^(?:([A-Za-z]+) )?((?:https?:)?\/\S*)$/.exec(text) ?? [];
  const found = named.length === 0 && address ? entryPoints.routesFor(method?.toUpperCase(), address) : named;
  return distinctPlaces(found.flatMap((entry) => placeWithKey(index, entry) ?? []));
}
