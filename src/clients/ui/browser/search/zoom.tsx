import type { VNode } from 'preact';
import { ZOOM_LEVELS, type ZoomLevel } from '../../../../model/zoom.js';
import { addressOf, addressWith, go, route } from '../route.js';
import { useShared } from '../state.js';

export function currentZoom(): ZoomLevel {
  return ZOOM_LEVELS.find((level) => level === route.value.params.zoom) ?? 'normal';
}

function setZoom(position: number): void {
  const zoom = ZOOM_LEVELS[position];
  const { params } = route.value;
  if (!zoom) return;
  if (route.value.page === 'explore')
    go(addressWith({ zoom, limit: undefined, line: params.line, mark: params.mark }), 'replace');
  else go(addressOf('explore', { zoom }));
}

export function stepZoom(step: number): void {
  if (route.value.page === 'explore') setZoom(ZOOM_LEVELS.indexOf(currentZoom()) + step);
}

export function ZoomSlider(): VNode {
  useShared(route);
  const level = currentZoom();
  return (
    <label class="zoom" title="From many loose matches in a line each, to a few sure ones in full">
      <input
        type="range"
        aria-label="Zoom"
        aria-valuetext={level}
        max={ZOOM_LEVELS.length - 1}
        value={ZOOM_LEVELS.indexOf(level)}
        onInput={({ currentTarget }) => setZoom(currentTarget.valueAsNumber)}
      />
      <span>{level}</span>
    </label>
  );
}
