import type { Chunk, IndexedFile } from '../../../indexer/index/code-index.js';
import type { Project } from '../../../indexer/project.js';
import type { Sources } from '../../../indexer/reading.js';
import { isProgram } from '../../graph/places.js';
import { type CandidateRequest, compare } from '../candidates.js';
import { type ReportCandidates, reportCandidates } from './candidates.js';
import { type MeasuredReport, measureReport } from './measure.js';
import type { Report } from './parse.js';
import { precedentsOf } from './precedents.js';

const NEAREST = 40;

/** What is embedded for a report. The model reads only the start of each. */
export function textsToEmbed({ title, prose, code }: Report): string[] {
  const whole = `${title}\n${prose}\n${code}`.slice(0, 2000);
  return [whole, title.trim() || whole];
}

export async function findReportCandidates(
  project: Project,
  sources: Sources,
  report: Report,
  request: CandidateRequest,
): Promise<{ measured: MeasuredReport; candidates: ReportCandidates }> {
  const { index } = project;
  const { accept, limit } = request;
  const precedents = await precedentsOf(project, report, request.commitsLike);
  const linesOf = (file: IndexedFile): string[] | undefined => sources.lines(file);
  const found = await reportCandidates({ project, report, precedents, accept, limit, linesOf });
  const [ofWhole, ofTitle] = (await request.vectors) ?? [];
  const isWanted = (id: number): boolean => isProgram(index.chunk(id) as Chunk) && accept(index.chunk(id) as Chunk);
  const nearest = ofWhole ? index.nearest(ofWhole, NEAREST, isWanted) : [];
  const chunks = [...new Set([...found.chunks.map(({ id }) => id), ...nearest])].flatMap((id) => index.chunk(id) ?? []);
  const whole = ofWhole && (await compare(project, ofWhole, chunks, request));
  const title = whole && ofTitle && (await compare(project, ofTitle, chunks, request));
  const candidates = { ...found, chunks };
  return { measured: measureReport(index, candidates, whole && title && { whole, title }), candidates };
}
