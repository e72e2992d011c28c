import * as z from 'zod';
import { refOf } from '../../code/lookup/refs.js';
import { placesNamed, symbolParts } from '../../code/lookup/symbols.js';
import { isBehind } from '../../indexer/reading.js';
import { mentionsIn } from '../../memory/anchors/mentions.js';
import type { Ref } from '../../model/code.js';
import { isTurn } from '../../model/memory.js';
import { defineTool } from '../framework/tool.js';
import { memoryId, oneMemory } from '../memory/memory-arguments.js';

export interface UnanchoredName {
  name: string;
  /** The definitions that it could mean. */
  candidates: Ref[];
}

const MAX = { names: 8, candidates: 6 };
/** Files, settings and products are spelled like code too, and that none of them is defined is no news. */
const FUNCTION_NAME = /^(?:\p{Lu}[\p{L}\p{N}]*\p{Ll}[.:#]+)?[\p{Ll}_$][\p{L}\p{N}_$]*$/u;

export const unanchored = defineTool({
  ...oneMemory,
  name: 'unanchored_names',
  description: "The names in a memory's text that look like code, and that it is not anchored to.",
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({ memoryId }),
  async run({ memoryId }, call): Promise<{ names: UnanchoredName[] }> {
    const context = await call.services.memories.open(call);
    const record = await context.require(memoryId);
    const { root, repository } = context.workspace;
    if (isTurn(record) || !repository?.ids.includes(record.scope)) return { names: [] };
    const project = call.services.projects.open(root);
    await context.anchors.catchUp(project, call);
    if (isBehind(project)) return { names: [] };
    const anchored = new Set([
      ...(record.anchors ?? []).flatMap(({ mention, versions }) => [
        mention,
        ...versions.map(({ symbol }) => symbol?.name),
      ]),
      ...context.present(record).anchors.map(({ name = '' }) => symbolParts(name)?.at(-1)),
    ]);
    const names = mentionsIn(record.content).flatMap((name) => {
      const parts = symbolParts(name) ?? [];
      if (parts.length === 0 || anchored.has(name) || anchored.has(parts.at(-1))) return [];
      const places = placesNamed(project.index, parts).filter(({ definition }) => definition.kind !== 'section');
      const candidates = places.slice(0, MAX.candidates).map((place) => refOf(root, place));
      return candidates.length > 0 || FUNCTION_NAME.test(name) ? { name, candidates } : [];
    });
    // `Cart.total` and `total` may well lead to the same choice.
    const choices = new Map(
      names.map((one) => [one.candidates.map(({ drilldownID }) => drilldownID).join() || one.name, one]),
    );
    return { names: [...choices.values()].slice(0, MAX.names) };
  },
  render: ({ names }): string => names.map(({ name }) => name).join('\n'),
});
