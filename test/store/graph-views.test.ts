import { expect, it } from 'vitest';
import { useWorkbench } from '../indexer/workbench.js';
import { describeOnBothStores } from '../support/postgres.js';

const FILES = {
  'Cart.java': `class Cart {
  int size;
  /** Not an escape: \\u0000 */
  void add(int n) { size = n; }
  void add(String n) { add(1); }
}`,
};

describeOnBothStores('the definitions and edges views', (kind) => {
  const bench = useWorkbench(kind);

  it('name both ends of each edge, overloads and fields included', async () => {
    const root = bench.folder(FILES);
    await bench.call(root, 'index_project');
    const rows = await bench.db.query(
      `select e.kind, from_name, to_name, line, access, confidence, d.kind as to_kind, d.start_line
       from edges e join definitions d on d.id = e.to_id where e.project = $1 order by line`,
      [root],
    );
    expect(rows.map(Object.values)).toEqual([
      ['reference', 'Cart.add', 'Cart.size', 4, 'write', 'exact', 'field', 2],
      ['call', 'Cart.add', 'Cart.add', 5, null, 'exact', 'method', 4],
    ]);
  });
});
