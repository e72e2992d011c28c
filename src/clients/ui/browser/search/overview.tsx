// What Explore shows before anything is searched for.
import type { VNode } from 'preact';
import { useTool } from '../api.js';
import { Kind, QualifiedName } from '../code/code-row.js';
import { lastPart } from '../format.js';
import { MemoryRow } from '../memory/memory-row.js';
import { Notes } from '../parts/message.js';
import { Row } from '../parts/panes.js';
import { Answer, Empty, Figure, Section } from '../parts/parts.js';
import { addressOf, addressOfItem } from '../route.js';
import { status } from '../shell/status.js';
import { ProgressBar } from '../shell/status-page.js';
import { useShared } from '../state.js';

export function CodeMap({ open }: { open?: string }): VNode {
  const query = useTool('code_map', { maxTokens: 2000 });
  return (
    <>
      <div class="toolbar">
        <h2>Most central code</h2>
        <a href={addressOfItem('./')}>Browse files</a>
      </div>
      <Answer of={{ ...query, data: query.data && 'files' in query.data ? query.data : undefined }}>
        {({ files, notes }) => (
          <>
            <Notes notes={notes} />
            {files.length === 0 && <Empty title="No code is indexed yet" />}
            {files.map(({ path, definitions }) => (
              <div class="group" key={path}>
                <a class="path" href={addressOfItem(path)}>
                  {path}
                </a>
                {definitions.map(({ drilldownID, kind, name, qualifiedName, level, summary }) => (
                  <Row key={drilldownID} href={addressOfItem(drilldownID)} isOpen={drilldownID === open}>
                    <span class="line">
                      <Kind of={kind} />
                      <QualifiedName of={{ name, qualifiedName: level > 0 ? qualifiedName : name }} />
                      <span class="faint rest">{summary}</span>
                    </span>
                  </Row>
                ))}
              </div>
            ))}
          </>
        )}
      </Answer>
    </>
  );
}

export function Overview(): VNode {
  const recent = useTool('memory_recall', { limit: 6, filter: 'type:semantic,procedural,working,consolidated' });
  return (
    <Answer of={useShared(status)}>
      {({ index, memories }) => (
        <>
          <h1>{lastPart(index.root)}</h1>
          <p class="faint">
            Press <kbd>/</kbd> and describe what the code does, name a symbol, ask why something was decided, or paste
            an issue or a stack trace.
          </p>
          <div class="figures">
            <Figure count={index.files} of="file" />
            <Figure count={index.definitions} of="definition" />
            <Figure count={index.edges} of="edge" />
            <Figure count={memories.total} of="memory" plural="memories" />
          </div>
          {index.progress && <ProgressBar {...index.progress} />}
          <Section title="Latest memories" aside={<a href={addressOf('memories')}>All</a>}>
            <Answer of={recent}>
              {({ results }) =>
                results.length > 0 ? (
                  <div class="box">
                    {results.map((memory) => (
                      <MemoryRow key={memory.id} memory={memory} />
                    ))}
                  </div>
                ) : (
                  <p class="faint">
                    None yet. Agents save them as they work, and so does <code>fovea remember</code>.
                  </p>
                )
              }
            </Answer>
          </Section>
        </>
      )}
    </Answer>
  );
}
