// The tools write for agents. This puts what they say into words, links and buttons for people.

export interface Link {
  label: string;
  /** Whatever `drill_down` opens. */
  open: string;
}

export interface Wording {
  pieces: (string | Link)[];
  /** The code that the message lists, a line each. */
  suggestions: Link[];
  /** Whether starting embedding would mend it. */
  needsEmbedding: boolean;
}

const REWORDED: readonly [RegExp, string][] = [
  [/^c_[a-z2-7]{12} no longer exists: its code was/, 'It was'],
  [/^c_[a-z2-7]{12} belongs to no project that is indexed here/, 'That link is to a project that is not indexed here'],
  [/^(?:The memory|There is no memory) "?(?:m_)?[\da-f]{12}"?\./, 'There is no such memory.'],
  [/^The memory [\da-f]{12} (is|was) deleted\./, 'This memory $1 deleted. Restore it first.'],
  [/^There is no entity "e_[\da-f]{12}"/, 'This entity was deleted'],
  [/, because of "anchors":/, ':'],
  [/Give one's ID, or path:name\./, 'Choose one:'],
  [/^"since" cannot be used in/, 'Changes cannot be shown for'],
  [/^"(?:filter|since|path)": /, ''],
  [/^"(anchors|tags|content|query)" /, 'The $1 '],
  [/ A correct call:.*/s, ''],
  [/ Give a clone as projectPath, or list it/, ' To search a clone, list it'],
  // The page does that by itself.
  [/ Ask again shortly\./, ''],
];
const TOOL =
  /\b(?:embedding_(?:start|stop|status)|memory_[a-z_]+|find_code_pointers|find_memory|drill_down|trace_code|code_map)\b/;
const ARGUMENT =
  /\b(?:[Rr]aise "?limit|zoomLevel|projectPath|filePattern|allProjects|includeTests|maxTokens|minConfidence|supersedes?|offset \d)\b/;
const LISTED_CODE = /^ +(.+) \[(c_[a-z2-7]{12})\]$/;
const LISTED_LINE = /^ +((\S+:\d+)\b.*)$/;
const MEMORY_ID = /(?<![\w/"-])(?:m_)?([\da-f]{12})(?![\w/"-])/;

/** The first clause says what happened, and may quote the user. Later ones that only an agent could act on go. */
function withoutAdvice(line: string): string {
  const [first = '', ...rest] = line.split(/(?<=[.;?]) /);
  const kept = rest.filter((clause) => !TOOL.test(clause) && !ARGUMENT.test(clause));
  return [first, ...kept].join(' ').replace(/;$/, '.');
}

export function wordingOf(message: string): Wording {
  const suggestions: Link[] = [];
  const reworded = REWORDED.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
  const lines = reworded.split('\n').flatMap((line) => {
    const [, label, open] = LISTED_CODE.exec(line) ?? LISTED_LINE.exec(line) ?? [];
    if (label && open) suggestions.push({ label, open });
    return open ? [] : withoutAdvice(line);
  });
  const pieces = lines
    .join('\n')
    .split(MEMORY_ID)
    .map((piece, at, all) => {
      if (at % 2 === 0) return piece;
      const label = at === 1 ? 'this memory' : 'this one';
      return { label: /(?:^|[.?] )$/.test(all[at - 1] ?? '') ? `T${label.slice(1)}` : label, open: `m_${piece}` };
    });
  return { pieces, suggestions, needsEmbedding: /\bembedding_start (?:to start|resumes|tries)/.test(message) };
}
