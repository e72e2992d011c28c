// The build replaces this with a bundle of all that a parser thread runs.
export { default, outline, probe, scan } from './read/worker.js';
