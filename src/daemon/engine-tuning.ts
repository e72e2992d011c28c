import { setFlagsFromString } from 'node:v8';

/**
 * V8 optimises code on background threads, separately for each worker. With its defaults, that took 40% of the
 * processor time of a start and a first index, mostly for code that had finished running by then. These flags make it
 * wait for code that stays hot.
 */
const FLAGS = ['--wasm-tiering-budget=100000000', '--max-inlined-bytecode-size-cumulative=200'];

/** On a machine with memory to spare, V8 would let the heap reach four times what is in use before collecting. */
const HEAP_FLAG = '--heap-growing-percent=40';

/** The modules are Fovea's own dependencies, and most of their functions are never called. */
const VALIDATION_FLAG = '--wasm-lazy-validation';

/** Later versions count invocations instead, and have a cheaper compiler in between. */
const NODE_20_FLAGS = ['--interrupt-budget=200000'];

export function tuneEngine(): void {
  const flags = process.versions.node.startsWith('20.') ? [...FLAGS, ...NODE_20_FLAGS] : FLAGS;
  for (const flag of [...flags, HEAP_FLAG, VALIDATION_FLAG]) setFlagsFromString(flag);
}
