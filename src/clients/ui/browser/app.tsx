import { render, type VNode } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { isLockedOut } from './api.js';
import { EntitiesPage } from './entities/entities-page.js';
import { ChangesPage } from './flows/changes-page.js';
import { EntriesPage } from './flows/entries-page.js';
import { lastPart } from './format.js';
import { MemoriesPage } from './memory/memories-page.js';
import { ReviewPage } from './memory/review-page.js';
import { Problem } from './parts/message.js';
import { Empty } from './parts/parts.js';
import { dropSecondClick } from './parts/writes.js';
import { type Page, type PageProps, route } from './route.js';
import { ExplorePage } from './search/explore-page.js';
import { Header, TITLES } from './shell/header.js';
import { onKey, Shortcuts } from './shell/keyboard.js';
import { useStatus } from './shell/status.js';
import { StatusPage } from './shell/status-page.js';
import { Toast } from './shell/toast.js';
import { useShared } from './state.js';

const VIEWS: Record<Page, (props: PageProps) => VNode> = {
  explore: ExplorePage,
  memories: MemoriesPage,
  review: ReviewPage,
  entities: EntitiesPage,
  entries: EntriesPage,
  changes: ChangesPage,
  status: StatusPage,
};

function Dashboard(): VNode {
  const current = useShared(route);
  const { data } = useStatus();
  const [error, recover] = useErrorBoundary();
  useEffect(recover, [current]);
  const project = data ? lastPart(data.index.root) : '';
  useEffect(() => {
    document.title = [TITLES[current.page], project, 'Fovea'].filter(Boolean).join(' · ');
  }, [current.page, project]);
  const View = VIEWS[current.page];
  return (
    <>
      <Header project={project} />
      {error ? <Problem error={error} /> : <View params={current.params} />}
      <Toast />
      <Shortcuts />
    </>
  );
}

function App(): VNode {
  if (!useShared(isLockedOut)) return <Dashboard />;
  return (
    <main class="page">
      <Empty title="This page needs its token">
        <p>
          Open the address that <code>fovea ui</code> printed. It is new each time the command starts.
        </p>
      </Empty>
    </main>
  );
}

addEventListener('keydown', onKey);
addEventListener('click', dropSecondClick, { capture: true });
render(<App />, document.body);
