import { dot } from '../../src/retrieval/vector-math.js';

/** Alternatives of which some are right. With one row, it is a yes-or-no case against a row of zeros. */
export interface Choice {
  rows: number[][];
  /** Added to each row's score, for the terms that are not fitted. */
  offsets: number[];
  /** How right each row is, from 0 to 1. */
  labels: number[];
  weight: number;
}

const ITERATIONS = 15;
const MIN_CHANCE = 0.002;

export function yesOrNo(row: number[], isYes: boolean, weight: number): Choice {
  return { rows: [row, row.map(() => 0)], offsets: [0, 0], labels: isYes ? [1, 0] : [0, 1], weight };
}

/** Fits softmax weights by Newton's method. Any right row will do, and `ridge` shrinks each weight by its spread. */
export function fitChoices(choices: readonly Choice[], ridge: number): number[] {
  const usable = choices.filter(({ labels }) => labels.some(Boolean));
  const all = usable.flatMap(({ rows }) => rows);
  const columns = (all[0] ?? []).map((_, column) => column);
  const penalties = columns.map((column) => {
    const mean = all.reduce((sum, row) => sum + (row[column] as number), 0) / all.length;
    return 1e-6 + (ridge * all.reduce((sum, row) => sum + ((row[column] as number) - mean) ** 2, 0)) / all.length;
  });
  let weights = columns.map(() => 0);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const gradient = weights.map((weight, i) => weight * (penalties[i] as number));
    const hessian = columns.map((i) => columns.map((j) => (i === j ? (penalties[i] as number) : 0)));
    for (const choice of usable) accumulate(choice, weights, gradient, hessian);
    const step = solve(hessian, gradient);
    // Far from the optimum a full step overshoots.
    const damping = Math.max(
      1,
      1.5 * Math.max(...step.map((size, i) => Math.abs(size) * Math.sqrt((penalties[i] as number) / ridge))),
    );
    weights = weights.map((weight, i) => weight - (step[i] as number) / damping);
  }
  return weights;
}

function accumulate(
  { rows, offsets, labels, weight }: Choice,
  weights: number[],
  gradient: number[],
  hessian: number[][],
): void {
  const scores = rows.map((row, r) => dot(row, weights) + (offsets[r] as number));
  const top = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - top) + 1e-300);
  const [total, rightTotal] = [powers.reduce((a, b) => a + b), dot(powers, labels)];
  const means = weights.map(() => 0);
  rows.forEach((row, r) => {
    for (let i = 0; i < row.length; i++)
      means[i] = (means[i] as number) + ((row[i] as number) * (powers[r] as number)) / total;
  });
  rows.forEach((row, r) => {
    const chance = (powers[r] as number) / total;
    const error = chance - ((powers[r] as number) * (labels[r] as number)) / rightTotal;
    for (let i = 0; i < row.length; i++) gradient[i] = (gradient[i] as number) + weight * error * (row[i] as number);
    // The curvature only sizes the step, and unlikely rows, which are most, add next to nothing to it.
    if (chance < MIN_CHANCE) return;
    const centred = row.map((value, i) => value - (means[i] as number));
    for (const [i, line] of hessian.entries()) {
      const spread = weight * chance * (centred[i] as number);
      for (let j = 0; j < line.length; j++) line[j] = (line[j] as number) + spread * (centred[j] as number);
    }
  });
}

/** Gauss-Jordan elimination. The matrix is positive definite, so no pivoting is needed. */
function solve(matrix: number[][], vector: number[]): number[] {
  let rows = matrix.map((row, i) => [...row, vector[i] as number]);
  for (let i = 0; i < rows.length; i++) {
    const pivot = (rows[i] as number[]).map((value, _, row) => value / (row[i] as number));
    rows = rows.map((row, r) =>
      r === i ? pivot : row.map((value, j) => value - (row[i] as number) * (pivot[j] as number)),
    );
  }
  return rows.map((row) => row.at(-1) as number);
}
