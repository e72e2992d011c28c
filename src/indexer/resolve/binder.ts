import { posix } from 'node:path';
import type { Definition, FileEdge, UnresolvedCall } from '../../model/code.js';
import type { Surface, Uses } from '../parse/links.js';
import { EdgeList } from './edges/edge-list.js';
import { writeImplementations } from './edges/implementation-edges.js';
import { writeSites } from './edges/site-edges.js';
import { MODULE_RULES } from './modules/index.js';
import type { ModuleRule } from './modules/rule.js';
import { BindingContext } from './symbols/binding-context.js';
import { FileSymbols } from './symbols/file-symbols.js';
import { ProjectSymbols, type SymbolFiles } from './symbols/project-symbols.js';

/** The outcome of binding one file. */
export interface BoundFile {
  edges: FileEdge[];
  unresolved: UnresolvedCall[];
  /** Every dependency key that the answer relied on, also those of look-ups that found nothing. */
  reads: number[];
}

function rulesConfiguredBy(path: string): [string, ModuleRule][] {
  return Object.entries(MODULE_RULES).filter(([, rule]) => rule.configFiles?.test(posix.basename(path)));
}

/** Whether a file says where imports lead, so that its text should be given to `Binder.setConfig`. */
export function isConfigFile(path: string): boolean {
  return rulesConfiguredBy(path).length > 0;
}

/**
 * Binds the uses of each file to definitions anywhere in a project. Paths are relative to its root, with `/`.
 *
 * Each change returns dependency keys. Binding again the changed file and every file whose `reads` hold one of those
 * keys gives the same edges as binding everything afresh.
 *
 * Each folder here imports only those before it: `symbols` holds what the files declare, `modules` finds what imports
 * name, `evaluator` works out the values of terms, and `edges` turns those values into edges.
 */
export class Binder {
  private readonly project: ProjectSymbols;

  /** The name of the project's own folder matters when that folder is itself a package. */
  constructor(rootName = '', files?: SymbolFiles) {
    this.project = new ProjectSymbols(rootName, files);
  }

  /** Lists a file that `files` can read when it is needed. `keys` come from `packKeys`. No change is reported. */
  addFile(path: string, keys: Int32Array): void {
    this.project.add(path, keys);
  }

  /** What a binder on another thread needs in place of `addFile` and `setConfig`. It holds until the next change. */
  sharedTables(): object {
    return this.project.sharedTables();
  }

  setFile(
    path: string,
    { definitions, surface }: { definitions: Pick<Definition, 'key'>[]; surface: Surface },
  ): number[] {
    return this.project.put(path, new FileSymbols(path, definitions, surface));
  }

  removeFile(path: string): number[] {
    return this.project.put(path, undefined);
  }

  /** Given no text, forgets the file. One that cannot be parsed counts as absent. */
  setConfig(path: string, text: string | undefined): number[] {
    return rulesConfiguredBy(path).flatMap(([name, rule]) =>
      this.project.putConfig(name, path, text === undefined ? undefined : rule.readConfig?.(path, text)),
    );
  }

  /** `uses` must come from the same parse as the surface that was last set for the path. */
  bind(path: string, uses: Uses): BoundFile {
    const steps = this.bindInSteps(path, uses);
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  }

  /** The same in steps of a few milliseconds, between which the project must not change. */
  *bindInSteps(path: string, uses: Uses): Generator<void, BoundFile> {
    const file = this.project.files.get(path);
    if (!file) throw new Error(`${path} must be given to setFile before it is bound.`);
    const context = new BindingContext(this.project, file, uses);
    const list = new EdgeList();
    yield* writeSites(context, list);
    writeImplementations(context, list);
    return { edges: list.edges, unresolved: list.unresolved, reads: [...context.reads] };
  }
}
