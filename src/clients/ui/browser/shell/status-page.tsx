import type { VNode } from 'preact';
import type { Progress } from '../../../../common/progress.js';
import { byteSize } from '../../../../common/text.js';
import type { Status } from '../../../../tools/admin/status.js';
import { call } from '../api.js';
import { Notes, startEmbedding } from '../parts/message.js';
import { Answer, Badge, Facts, Section } from '../parts/parts.js';
import { report, WriteButton } from '../parts/writes.js';
import { addressOf } from '../route.js';
import { useShared } from '../state.js';
import { status } from './status.js';

const number = (count: number): string => count.toLocaleString('en');

export function ProgressBar({ phase, done, total, unit = number }: Progress & { unit?: typeof number }): VNode {
  return (
    <div class="progress">
      <span>{phase}</span>
      <span class="faint">{total ? `${unit(done)} of ${unit(total)}` : ''}</span>
      {total ? <progress aria-label={phase} value={done} max={total} /> : <progress aria-label={phase} key="endless" />}
    </div>
  );
}

function Embedding({ embedding }: Pick<Status, 'embedding'>): VNode {
  const { state, download, timeouts, retries, restarts } = embedding;
  const isOff = state === 'stopped' || state === 'failed';
  const stop = (): Promise<unknown> =>
    report(call('embedding_stop', {}), 'Embedding is stopped. Searches use keywords alone.');
  return (
    <Section title="Embedding" aside={<Badge of={state} />}>
      {download && (
        <ProgressBar
          phase="Downloading the model"
          done={download.receivedBytes}
          total={download.totalBytes}
          unit={byteSize}
        />
      )}
      <Facts
        of={{
          Model: embedding.model,
          Dimensions: embedding.dimensions,
          Runtime: embedding.runtime,
          Process: embedding.pid,
          Texts: `${number(embedding.completed)} done, ${number(embedding.queued)} queued`,
          Faults: timeouts + retries + restarts > 0 && `${timeouts} timeouts, ${retries} retries, ${restarts} restarts`,
          'Last error': embedding.lastError,
        }}
      />
      <WriteButton tone={isOff ? 'primary' : undefined} onPress={isOff ? startEmbedding : stop}>
        {isOff ? 'Start embedding' : 'Stop embedding'}
      </WriteButton>
    </Section>
  );
}

function Namespaces({ memories }: Pick<Status, 'memories'>): VNode {
  const counts = Object.entries(memories.byNamespace).sort(([, a], [, b]) => b - a);
  return (
    <div class="bars">
      {counts.map(([ns, count]) => (
        <a key={ns} href={addressOf('memories', { ns })}>
          {ns}
          <span class="bar" style={{ width: `${(100 * count) / (counts[0]?.[1] ?? 1)}%` }} />
          <span class="faint">{number(count)}</span>
        </a>
      ))}
    </div>
  );
}

export function StatusPage(): VNode {
  return (
    <main class="page">
      <Answer of={useShared(status)}>
        {({ index, memories, embedding, store, ...rest }) => (
          <>
            <h1>
              Status <Badge of={rest.status} />
            </h1>
            <Notes notes={rest.notes.filter((note) => !note.startsWith('Embedding is stopped'))} />
            <div class="cards">
              <Section title="Code index" aside={<Badge of={index.state} />}>
                {index.progress && <ProgressBar {...index.progress} />}
                <Facts
                  of={{
                    Folder: <code>{index.root}</code>,
                    Files: `${number(index.files)} indexed, ${number(index.skipped)} skipped`,
                    Definitions: number(index.definitions),
                    Edges: number(index.edges),
                    Vectors: index.vectorsPending > 0 ? `${number(index.vectorsPending)} to go` : 'complete',
                  }}
                />
              </Section>
              <Embedding embedding={embedding} />
              <Section title="Memories">
                <Facts
                  of={{
                    Active: number(memories.total),
                    'Conversation turns': memories.turns && number(memories.turns),
                    Stale: number(memories.stale),
                    Orphaned: memories.orphaned,
                    'Without vectors': memories.vectorsPending || undefined,
                  }}
                />
                <Namespaces memories={memories} />
              </Section>
              <Section title="Daemon">
                <Facts
                  of={{
                    Version: rest.version,
                    Process: rest.daemon.pid,
                    Store: `${store.kind}, ${byteSize(store.bytes)}`,
                  }}
                />
              </Section>
            </div>
          </>
        )}
      </Answer>
    </main>
  );
}
