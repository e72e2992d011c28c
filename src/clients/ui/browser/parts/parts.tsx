// The small pieces that every page is made of.
import type { ComponentChildren, VNode } from 'preact';
import { isMissing, type Query } from '../api.js';
import { ago } from '../format.js';
import { Problem } from './message.js';

export interface Parent {
  children?: ComponentChildren;
}

export function Empty({ title, children }: Parent & { title: string }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Skeleton(): VNode {
  return <div class="skeleton" role="status" aria-label="Loading" />;
}

interface AnswerProps<Result> {
  of: Query<Result>;
  /** What stands above the last answer once that is gone. Without it, the answer goes too. */
  gone?: ComponentChildren;
  children(data: Result): ComponentChildren;
}

/** A query's answer, or why there is none yet. */
export function Answer<Result>({ of, gone, children }: AnswerProps<Result>): VNode {
  const { data, error, isLoading } = of;
  return (
    <div class="answer" aria-busy={isLoading}>
      {gone || (error && !isLoading && <Problem error={error} />)}
      {data ? (gone || !isMissing(of)) && children(data) : isLoading && <Skeleton />}
    </div>
  );
}

/** A sentence, and the buttons that answer it. */
export function Notice({ isAlert, children }: Parent & { isAlert?: boolean }): VNode {
  return (
    <div class="notice" role={isAlert ? 'alert' : undefined}>
      {children}
    </div>
  );
}

export function Figure({ count, of, plural = `${of}s` }: { count: number; of: string; plural?: string }): VNode {
  return (
    <div>
      <strong>{count.toLocaleString('en')}</strong> {count === 1 ? of : plural}
    </div>
  );
}

export function Section({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }): VNode {
  return (
    <section class="section" aria-label={title}>
      <h2>
        {title} <span class="aside">{aside}</span>
      </h2>
      {children}
    </section>
  );
}

/** A word for a state or kind. The style sheet colours those that matter. */
export function Badge({ of }: { of: string | undefined }): VNode | null {
  return of ? (
    <span class="badge" data-tone={of}>
      {of}
    </span>
  ) : null;
}

export function Time({ at }: { at: string }): VNode {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {ago(at)}
    </time>
  );
}

export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  const known = Object.entries(of).filter(([, value]) => value || value === 0);
  return (
    <dl class="facts">
      {known.flatMap(([name, value]) => [<dt key={name}>{name}</dt>, <dd key={`${name} value`}>{value}</dd>])}
    </dl>
  );
}
