import { restoreInto } from '../common/snapshot.js';
import type { FileRole } from '../model/file-roles.js';
import type { BoundRecord } from '../store/code/code-files.js';
import type { StoredFile } from '../store/code/file-columns.js';
import { Bindings } from './bind/bindings.js';
import type { Bound } from './bind/bound-record.js';
import { CompactIndex } from './index/compact-index.js';
import { UNPARSED_REMARK } from './index/limits.js';
import type { RecordFile } from './index/record-file.js';
import { Linker } from './link/linker.js';
import { type Offer, offerOf } from './read/offer.js';
import { isConfigFile } from './resolve/binder.js';

/** A project's index and what keeps its edges current. Parsed and stored files enter by the same door. */
export class LiveIndex {
  readonly index: CompactIndex;
  readonly bindings: Bindings;
  readonly linker: Linker;
  /** How many changes it has had. */
  changes = 0;
  /** How often a file's times alone have changed. */
  touches = 0;
  private readonly own = { unparsed: new Set<string>() };

  /** `beforeChange` is called before each change. */
  constructor(
    rootName: string,
    readonly records: RecordFile,
    private readonly beforeChange: () => void,
  ) {
    this.index = new CompactIndex(records);
    this.linker = new Linker(this.index, records);
    this.bindings = new Bindings(rootName, records);
  }

  /** The files whose parse failed. Their definitions are unknown, not absent. */
  get unparsed(): ReadonlySet<string> {
    return this.own.unparsed;
  }

  /** All that a snapshot saves. */
  get state() {
    const { index, bindings, linker, records, own } = this;
    const { edges } = index;
    return {
      index: index.state,
      edges: edges.state,
      bindings: bindings.state,
      links: linker.state,
      records: records.state,
      own,
    };
  }

  /** For an index that is still empty. */
  restore(state: LiveIndex['state']): void {
    restoreInto(this.state, state);
  }

  async put(stored: StoredFile, given?: Offer): Promise<void> {
    const { config, definitions: json, chunks, surface, uses, role, ...facts } = stored;
    const { path } = facts;
    await this.bindings.prepare();
    this.noteChange();
    const definitions = JSON.parse(json);
    const offer = surface === null ? undefined : (given ?? offerOf(path, definitions, JSON.parse(surface)));
    this.linker.setFile(path, offer?.wiring);
    this.index.put({ ...facts, role: role as FileRole }, definitions, json, JSON.parse(chunks));
    if (facts.remark?.includes(UNPARSED_REMARK)) this.own.unparsed.add(path);
    else this.own.unparsed.delete(path);
    if (offer && surface && uses) this.bindings.put(path, { surface, uses }, definitions, offer.keys);
    else {
      this.index.edges.remove(path);
      this.bindings.remove(path);
    }
    if (isConfigFile(path)) this.bindings.setConfig(path, config === null ? undefined : JSON.parse(config));
  }

  /** False if nothing differs. A file that was written just now has no stamp, before or after. */
  touch(path: string, { stamp, modifiedAt }: Pick<StoredFile, 'stamp' | 'modifiedAt'>): boolean {
    const known = this.index.file(path);
    if (!known || (known.stamp === stamp && known.modifiedAt === modifiedAt)) return false;
    Object.assign(known, { stamp, modifiedAt });
    this.touches++;
    return true;
  }

  /** Takes a file out of every answer at once. It must then be put or removed, which binds again what relied on it. */
  hide(path: string): void {
    this.noteChange();
    this.linker.setFile(path, undefined);
    this.index.remove(path);
    this.index.edges.remove(path);
    this.own.unparsed.delete(path);
  }

  async remove(path: string): Promise<void> {
    this.hide(path);
    await this.bindings.prepare();
    this.bindings.remove(path);
    if (isConfigFile(path)) this.bindings.setConfig(path, undefined);
  }

  setBound({ path, bound, digest }: BoundRecord): void {
    const parsed: Bound = JSON.parse(bound);
    this.noteChange();
    this.index.edges.put(path, parsed);
    this.linker.noteBound(path);
    this.bindings.setBound(path, parsed.reads, digest);
  }

  /** Lets go of all that can be read again. Not during an update. */
  release(): void {
    this.index.release();
    this.bindings.release();
    this.linker.release();
  }

  private noteChange(): void {
    this.beforeChange();
    this.changes++;
  }
}
