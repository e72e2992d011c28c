/** Keeps what was used lately: between one and two budgets' worth. */
export class Recent<Key, Value> {
  private newer = new Map<Key, { value: Value; cost: number }>();
  private older = new Map<Key, { value: Value; cost: number }>();
  private spent = 0;

  constructor(private readonly budget: number) {}

  get(key: Key): Value | undefined {
    const entry = this.newer.get(key);
    if (entry) return entry.value;
    const old = this.older.get(key);
    if (old) this.set(key, old.value, old.cost);
    return old?.value;
  }

  set(key: Key, value: Value, cost: number): void {
    this.newer.set(key, { value, cost });
    this.spent += cost;
  }

  delete(key: Key): void {
    this.newer.delete(key);
    this.older.delete(key);
  }

  /** Nothing is dropped between two calls. */
  trim(): void {
    if (this.spent > this.budget) [this.older, this.newer, this.spent] = [this.newer, new Map(), 0];
  }

  clear(): void {
    [this.older, this.newer, this.spent] = [new Map(), new Map(), 0];
  }
}
