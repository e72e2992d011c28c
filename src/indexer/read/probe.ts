// Tells which version of each file is on disk, without parsing any. It runs on a parser thread.

import type { FileRecord, FileVersion } from '../../store/code/file-columns.js';
import type { SkipReason } from './skip.js';
import { readSourceFile } from './source-file.js';

export interface ProbeTask {
  root: string;
  paths: string[];
  format: string;
  encoding: string;
}

export interface Probed extends FileVersion {
  /** Only for a reason that needs no parsing. */
  skipReason?: SkipReason;
}

/** Files that are gone are left out. */
export function probe({ root, paths, format, encoding }: ProbeTask): Probed[] {
  return paths.flatMap((path) => {
    const source = readSourceFile(root, path, encoding);
    if (!source) return [];
    const { stamp, modifiedAt, skipReason } = source;
    return { path, stamp, modifiedAt, format, skipReason, contentHash: source.skipReason ?? source.hash };
  });
}

export function skippedRecord(version: FileVersion, skipReason: SkipReason): FileRecord {
  const lists = { definitions: '[]', chunks: '[]', surface: null, uses: null, digests: '{}', vectorKeys: [] };
  return { ...version, ...lists, language: '', role: 'data', skipReason, remark: null, config: null };
}
