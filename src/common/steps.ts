/** Long work that can pause between its steps, or be given up there. */
export type Steps = Generator<void, void>;

/** In a loop whose rounds take nanoseconds, whether a step ends with this one. */
export const endsStep = (round: number): boolean => (round & 0x3ff) === 0x3ff;

export function runAtOnce(steps: Steps): void {
  while (!steps.next().done);
}
