// A binding thread. The build replaces this with a bundle of all that it runs.
import { workerData } from 'piscina';
import { restoreInto } from '../common/snapshot.js';
import type { BoundRecord } from '../store/code/code-files.js';
import { boundRecordOf } from './bind/bound-record.js';
import { StoredSymbols } from './bind/stored-symbols.js';
import type { BindingSetup, BindTask } from './bind/threads.js';
import { readerOf } from './index/record-file.js';
import { Binder } from './resolve/binder.js';

const { rootName, fd, tables, surfaces }: BindingSetup = workerData;
const records = readerOf(fd);
const symbols = new StoredSymbols(records, (path) => surfaces.get(path));
const binder = new Binder(rootName, symbols);
restoreInto(binder.sharedTables(), tables);

export default function bind(task: BindTask): BoundRecord[] {
  return task.map(([path, uses]) => {
    symbols.trim();
    return boundRecordOf(path, binder.bind(path, JSON.parse(records.text(uses))));
  });
}
