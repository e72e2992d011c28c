import * as z from 'zod';
import { projectNotes, waitOn } from '../../indexer/reading.js';
import { homeIdOf } from '../../settings/home-id.js';
import { type GraphRows, readGraphColumns, readGraphRows } from '../../store/code/graph-views.js';
import { ProjectRows } from '../../store/code/projects.js';
import { projectOf } from '../framework/project-of.js';
import { defineTool } from '../framework/tool.js';

export interface GraphRowsPage extends GraphRows {
  /** On the first page. */
  columns?: Record<string, string>;
  /** Differs between two pages if the index changed between them. */
  revision: string;
  notes: string[];
}

export const graphRows = defineTool({
  name: 'graph_rows',
  description: "One page of a project's rows in the definitions and edges views.",
  toolsets: 'internal',
  effect: 'reads',
  input: z.object({ after: z.string().default('') }),
  example: {},
  async run({ after }, call): Promise<GraphRowsPage> {
    const { store, home } = call.services;
    const project = projectOf(call);
    if (after === '') await waitOn(project, project.settled(), call);
    if (project.failure) throw project.failure.error;
    const db = await store.open();
    const { id, revision } = await new ProjectRows(db, homeIdOf(home)).register(project.root);
    const columns = after === '' ? await readGraphColumns(db) : undefined;
    return { ...(await readGraphRows(db, id, after)), columns, revision, notes: projectNotes(project) };
  },
  render: (): string => '',
});
