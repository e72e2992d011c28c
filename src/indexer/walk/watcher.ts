import { type FSWatcher, watch } from 'node:fs';
import { join, sep } from 'node:path';
import { messageOf, systemCodeOf } from '../../common/errors.js';

/** macOS and Windows watch a whole tree at the cost of one watch. Linux needs one for each folder. */
const ONE_WATCH = process.platform === 'darwin' || process.platform === 'win32';
/** The folder went away or cannot be read. Its parent's watch will tell if that changes. */
const HARMLESS = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM']);

export type WatchFunction = typeof watch;

/** Watches exactly the folders that the walker enters, so ignored ones cost nothing. */
export class Watcher {
  /** Why watching was given up. The project is scanned instead. */
  failure: string | undefined;
  private readonly watches = new Map<string, FSWatcher>();
  private closed = false;

  /** `onChange` gets a path, or undefined when anything may have changed. */
  constructor(
    private readonly root: string,
    private readonly onChange: (path: string | undefined) => void,
    private readonly startWatch: WatchFunction = watch,
  ) {}

  get folders(): string[] {
    return [...this.watches.keys()];
  }

  /** Always makes a new watch: a folder that was deleted and made again has lost its old one. */
  add(folder: string): void {
    if (this.closed || (ONE_WATCH && folder !== '')) return;
    const previous = this.watches.get(folder);
    try {
      const options = { recursive: ONE_WATCH, persistent: false };
      const watcher = this.startWatch(join(this.root, folder), options, (_event, name) =>
        this.onChange(name ? join(folder, name).split(sep).join('/') : undefined),
      );
      this.watches.set(folder, watcher);
      watcher.on('error', (error) => this.giveUp(error));
      previous?.close();
    } catch (error) {
      if (!HARMLESS.has(systemCodeOf(error) ?? '')) this.giveUp(error);
    }
  }

  removeWhere(isUnwanted: (folder: string) => boolean): void {
    for (const [folder, watcher] of this.watches) {
      if (!isUnwanted(folder)) continue;
      watcher.close();
      this.watches.delete(folder);
    }
  }

  close(): void {
    this.closed = true;
    this.removeWhere(() => true);
  }

  /** Releases every watch, since editors draw on the same limit. */
  private giveUp(error: unknown): void {
    this.failure =
      systemCodeOf(error) === 'ENOSPC'
        ? 'the system is out of watches; raise fs.inotify.max_user_watches'
        : messageOf(error);
    this.close();
  }
}
