import { existsSync } from 'node:fs';
import { basename, join, posix, relative, sep } from 'node:path';
import { clip } from '../../common/text.js';
import { type Gap, hasNonAscii } from './gaps.js';
import { gitExcludeFiles } from './git-excludes.js';
import { decidingRule, parseRule, type Rule, reasonAlong } from './rule.js';
import { type Fault, fileStamp, type RuleFile, readRuleFile } from './rule-file.js';

/** In each folder, weakest first. */
export const IGNORE_FILES = ['.gitignore', '.ignore', '.foveaignore'];

/** Stands where unknown rules would, and leaves out all that they could have. Stronger rules still overrule it. */
export type StandIn = Rule & { gap: Gap };

interface Layer {
  /** The folder that the rules are anchored at, from the worktree's top, with a final slash. */
  base: string;
  rules: (Rule | StandIn)[];
  /** Those that also hold for tracked files, which git's own do not. */
  strict: Rule[];
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function standIn(file: string, folder: string, { problem, fix }: Fault): StandIn {
  const gap: Gap = { path: folder, cause: 'rules', problem: `${file} ${problem} and may exclude them`, fix };
  return { gap, reason: `${file} ${problem} and may exclude it. ${fix}`, matches: () => true };
}

/** Undefined unless a rule has bytes that are not UTF-8. Those can only have stood for letters beyond ASCII. */
export function standInIfUndecodable(line: string, file: string, folder: string): StandIn | undefined {
  if (!line.includes('\ufffd') || /^[#!]/.test(line)) return undefined;
  const { gap, reason } = standIn(file, folder, { problem: 'has a rule that is not UTF-8', fix: 'Save it as UTF-8' });
  return { gap: { ...gap, cause: 'undecodable-rule' }, reason, matches: hasNonAscii };
}

export function gapsOf(rules: readonly (Rule | StandIn)[]): Gap[] {
  const gaps = rules.flatMap((rule) => ('gap' in rule ? rule.gap : []));
  return [...new Map(gaps.map((gap) => [gap.problem, gap])).values()];
}

/** The ignore files that bear on a project, each read when it is first needed. */
export class IgnoreFiles {
  /** From the worktree's top, where its rules are anchored, to the root. */
  private prefix = '';
  private outer: Layer[] = [];
  private readonly outerStamps = new Map<string, string>();
  private readonly layers = new Map<string, Layer[]>();

  constructor(
    private readonly root: string,
    private readonly top: string | undefined,
  ) {
    if (top) this.readOuter(top);
  }

  /** Whether a file outside the root, which no watch covers, has changed. */
  get isOutdated(): boolean {
    return [...this.outerStamps].some(([path, stamp]) => fileStamp(path) !== stamp);
  }

  /** What the rules say of the path itself, whatever they say of its folders. */
  reasonAgainst(path: string, isFolder: boolean): string | undefined {
    return reasonIn(this.layersIn(parentOf(path)), this.prefix + path, isFolder);
  }

  /** As `reasonAgainst`, for a path that git tracks. */
  reasonAgainstTracked(path: string, isFolder: boolean): string | undefined {
    return reasonIn(this.layersIn(parentOf(path)), this.prefix + path, isFolder, 'strict');
  }

  /** What faults in a folder's own files leave out. Those of files outside the root count as the root's. */
  gapsIn(folder: string): Gap[] {
    const inherited = folder === '' ? 0 : this.layersIn(parentOf(folder)).length;
    return this.layersIn(folder)
      .slice(inherited)
      .flatMap(({ rules }) => gapsOf(rules));
  }

  /** Spares the search for ignore files in a subfolder that is known to have none. */
  noteNoneIn(folder: string): void {
    if (!this.layers.has(folder)) this.layers.set(folder, this.layersIn(parentOf(folder)));
  }

  private layersIn(folder: string): Layer[] {
    let layers = this.layers.get(folder);
    if (!layers) {
      const above = folder === '' ? this.outer : this.layersIn(parentOf(folder));
      const base = folder ? `${this.prefix}${folder}/` : this.prefix;
      const own = ignoreFilesIn(join(this.root, folder))
        .map((file) => layerOf(base, file, this.rulesOf(file, readRuleFile(file), folder)))
        .filter(({ rules }) => rules.length > 0);
      layers = own.length > 0 ? [...above, ...own] : above;
      this.layers.set(folder, layers);
    }
    return layers;
  }

  private readOuter(top: string): void {
    const read = (file: string, followsLink: boolean): RuleFile => {
      this.outerStamps.set(file, fileStamp(file));
      return readRuleFile(file, followsLink);
    };
    const add = (file: string, content: RuleFile): number =>
      this.outer.push(layerOf(this.prefix, file, this.rulesOf(file, content, '')));
    const readSetting = (file: string): string => {
      const content = read(file, true);
      if (content.fault) add(file, content);
      return content.text;
    };
    for (const file of gitExcludeFiles(top, readSetting)) add(file, read(file, true));
    for (const step of relative(top, this.root).split(sep).filter(Boolean)) {
      for (const file of ignoreFilesIn(join(top, this.prefix))) add(file, read(file, false));
      this.prefix += `${step}/`;
    }
    // Someone who asks for an ignored folder by name wants it indexed.
    const known = this.outer.map((layer) => ({ ...layer, rules: layer.rules.filter((rule) => !('gap' in rule)) }));
    if (this.prefix && reasonAlong(this.prefix.slice(0, -1), true, (path) => reasonIn(known, path, true)))
      this.outer = [];
  }

  private rulesOf(file: string, { text, fault }: RuleFile, folder: string): Rule[] {
    if (!text && !fault) return [];
    const shown = file.startsWith((this.top ?? this.root) + sep)
      ? relative(this.root, file).replaceAll(sep, posix.sep)
      : file;
    if (fault) return [standIn(shown, folder, fault)];
    return text.split('\n').flatMap((line, index) => {
      const reason = `it matches "${clip(line.trim(), 200)}" in ${shown}, line ${index + 1}`;
      return standInIfUndecodable(line, shown, folder) ?? parseRule(line, reason) ?? [];
    });
  }
}

/** `.ignore` is also a common name for a folder of scratch files. */
function ignoreFilesIn(folder: string): string[] {
  return IGNORE_FILES.filter((name) => name !== '.ignore' || !existsSync(join(folder, name, sep))).map((name) =>
    join(folder, name),
  );
}

function layerOf(base: string, file: string, rules: Rule[]): Layer {
  const isGits = !IGNORE_FILES.slice(1).includes(basename(file));
  return { base, rules, strict: isGits ? rules.filter((rule) => 'gap' in rule) : rules };
}

function reasonIn(
  layers: readonly Layer[],
  path: string,
  isFolder: boolean,
  which: 'rules' | 'strict' = 'rules',
): string | undefined {
  for (let at = layers.length - 1; at >= 0; at--) {
    const { base, [which]: rules } = layers[at] as Layer;
    const rule = path.startsWith(base) && decidingRule(rules, path.slice(base.length), isFolder);
    if (rule) return rule.reason;
  }
  return undefined;
}
