// What is worked out once from a model's files. It is kept beside the downloads, since a user's folder is only read.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { replaceFile } from '../common/replace-file.js';
import { CENTRE_VERSION, type Centre } from './centre.js';

const GRAPH_VERSION = 1;

export class DerivedFiles {
  /** For a model that has only its weights. */
  readonly graph: string;
  private readonly centre: string;

  constructor(modelDir: string, fingerprint: string) {
    const folder = join(modelDir, '.derived', fingerprint);
    this.graph = join(folder, `graph-${GRAPH_VERSION}.onnx`);
    this.centre = join(folder, `centre-${CENTRE_VERSION}.json`);
  }

  saveGraph(graph: Uint8Array): Promise<void> {
    return save(this.graph, graph);
  }

  async centreOr(measure: () => Promise<Centre>): Promise<Centre> {
    try {
      return JSON.parse(await readFile(this.centre, 'utf8'));
    } catch {
      const centre = await measure();
      // Where the folder is read-only, each start measures it again.
      await save(this.centre, JSON.stringify(centre)).catch(() => undefined);
      return centre;
    }
  }
}

async function save(path: string, content: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await replaceFile(path, (draft) => writeFile(draft, content, { flush: true }));
}
