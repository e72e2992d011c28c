export interface Progress {
  /** What is being done, such as "Parsing". */
  phase: string;
  done: number;
  /** Absent while unknown. */
  total?: number;
}
