import { clip } from '../../common/text.js';
import { bestPartOf, type Finding, listed } from '../../history/search/finding.js';
import type { HistoryQuery } from '../../history/search/query.js';
import { type HitOptions, type MemoryHit, roundedTerms, shownContent } from '../memory/hits.js';

function analysisOf(finding: Finding): string {
  const [what, did] = 'commit' in finding ? ['commit', 'changed'] : ['document', 'names'];
  return `It is a ${what} ${finding.about ? `that ${did} ${finding.about.definition.qualifiedName}` : 'on the same topic'}.`;
}

/** A commit or passage as a hit of find_memory. */
export function historyHitOf(finding: Finding, options: Omit<HitOptions, 'topic'>, query?: HistoryQuery): MemoryHit {
  const whole = listed(finding);
  const content = shownContent(whole.content, options);
  const truncated = content.length < whole.content.length;
  const best = truncated && options.level === 'normal' && 'commit' in finding ? bestPartOf(finding.commit, query) : '';
  return {
    ...whole,
    content,
    score: finding.score,
    drilldownID: options.cameraRollMode ? whole.drilldownID : undefined,
    truncated: truncated || undefined,
    excerpt: content.includes(best.slice(0, 200)) ? undefined : clip(best, options.maxContentLength ?? Infinity),
    analysis: options.galleryMode ? analysisOf(finding) : undefined,
    explain: options.explain ? roundedTerms(finding.terms) : undefined,
  };
}
