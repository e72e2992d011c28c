import { existsSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { worktreeAround } from '../../common/roots.js';
import { MAX_FOLDER_DEPTH, MAX_PATH_BYTES } from '../limits.js';
import { fileStamp, gitExcludeFiles, isLinkedWorktree } from './git-excludes.js';
import { PROJECT_CONFIG, readProjectConfig, readRuleFile } from './project-config.js';

/** In each folder, weakest first. */
const IGNORE_FILES = ['.gitignore', '.ignore', '.foveaignore'];
const VERSION_CONTROL = new Set(['.git', '.hg', '.svn', '.jj']);
/** Names such as `build` and `vendor` are left to the ignore files: some projects keep source there. */
const TOOL_FOLDERS = new Set(
  `node_modules bower_components __pycache__ site-packages .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache .next
  .nuxt .svelte-kit .turbo .parcel-cache .yarn .gradle .idea .terraform .zig-cache .dart_tool`.split(/\s+/),
);
/** Files by which a virtual environment or a cache, such as Cargo's target folder, declares itself. */
const TOOL_MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

const newMatcher = (): Ignore => ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true });

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** Whether a change to this path can change which other paths are indexed. */
export function affectsRules(path: string): boolean {
  const name = posix.basename(path);
  return path === PROJECT_CONFIG || name === '.git' || IGNORE_FILES.includes(name) || TOOL_MARKERS.includes(name);
}

/** Decides what belongs in a project's index, for the walker and the watcher alike. Make a new one when rules change. */
export class IgnoreRules {
  readonly problems: string[];
  private readonly included: Ignore;
  private readonly excluded: Ignore;
  /** The folders that `include` patterns name, which are entered even when ignored. */
  private readonly includePaths: string[][];
  private readonly top: string | undefined;
  /** Where Fovea's home lies inside the root, with a final slash. */
  private readonly homePrefix: string | undefined;
  /** From the worktree's top, where its rules are anchored, to the root. */
  private prefix = '';
  private outer = newMatcher();
  private readonly outerStamps = new Map<string, string>();
  private readonly matchers = new Map<string, Ignore>();
  private readonly folderReasons = new Map<string, string | undefined>();

  constructor(
    private readonly root: string,
    foveaHome: string,
  ) {
    const { include, exclude, problems } = readProjectConfig(root);
    this.problems = problems;
    this.included = newMatcher().add(include);
    this.excluded = newMatcher().add(exclude);
    this.includePaths = include.map((pattern) => pattern.replace(/^\/|\/$/g, '').split('/'));
    const home = foveaHome + sep;
    this.homePrefix = home.startsWith(root + sep) ? home.slice(root.length + 1).replaceAll(sep, '/') : undefined;
    this.top = worktreeAround(root);
    if (this.top) this.readOuterRules(this.top);
  }

  /** Whether a rule file outside the root, which no watch covers, has changed. */
  get isOutdated(): boolean {
    if (worktreeAround(this.root) !== this.top) return true;
    return [...this.outerStamps].some(([path, stamp]) => fileStamp(path) !== stamp);
  }

  /** Why a path is left out, or undefined if it is not. */
  reasonToIgnore(path: string, isFolder: boolean): string | undefined {
    const barred = this.barReason(path, isFolder);
    if (barred) return barred;
    const subject = isFolder ? `${path}/` : path;
    const reason = isFolder ? this.folderReason(path) : (this.folderReason(parentOf(path)) ?? this.ruleReason(path));
    if (!reason || this.included.ignores(subject)) return undefined;
    return isFolder && this.leadsToInclude(path) ? undefined : reason;
  }

  /** Reasons that `include` cannot override. */
  private barReason(path: string, isFolder: boolean): string | undefined {
    const segments = path.split('/');
    if (segments.some((segment) => VERSION_CONTROL.has(segment))) return 'it is version control data';
    if (segments.length > MAX_FOLDER_DEPTH) return `it is nested more than ${MAX_FOLDER_DEPTH} folders deep`;
    if (Buffer.byteLength(path) > MAX_PATH_BYTES) return `its path is over ${MAX_PATH_BYTES} bytes long`;
    // Such a name would break a reply's lines, and no glob matches it.
    if (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(path)) return 'its name has a control character';
    if (this.homePrefix !== undefined && `${path}/`.startsWith(this.homePrefix)) return "it is Fovea's own data";
    const { rule, ignored } = this.excluded.test(isFolder ? `${path}/` : path);
    return ignored ? `${PROJECT_CONFIG} excludes "${rule?.pattern}"` : undefined;
  }

  private leadsToInclude(folder: string): boolean {
    const segments = folder.split('/');
    return this.includePaths.some((pattern) => {
      const firstWild = pattern.findIndex((part) => /[*?[]/.test(part));
      const literal = firstWild < 0 ? pattern : pattern.slice(0, firstWild);
      if (firstWild < 0 && segments.length > literal.length) return false;
      return literal.length > 0 && literal.every((part, depth) => depth >= segments.length || part === segments[depth]);
    });
  }

  private folderReason(folder: string): string | undefined {
    if (folder === '') return undefined;
    if (!this.folderReasons.has(folder)) {
      const reason = this.folderReason(parentOf(folder)) ?? this.ruleReason(folder, '/') ?? this.toolReason(folder);
      this.folderReasons.set(folder, reason);
    }
    return this.folderReasons.get(folder);
  }

  private toolReason(folder: string): string | undefined {
    const absolute = join(this.root, folder);
    if (TOOL_FOLDERS.has(posix.basename(folder)) || TOOL_MARKERS.some((name) => existsSync(join(absolute, name)))) {
      return `${folder}/ holds dependencies or a cache`;
    }
    const isOtherWorktree = this.top && existsSync(join(absolute, '.git')) && isLinkedWorktree(absolute);
    return isOtherWorktree ? `${folder}/ is another git worktree` : undefined;
  }

  private ruleReason(path: string, suffix = ''): string | undefined {
    const { ignored, rule } = this.matcherIn(parentOf(path)).test(this.prefix + path + suffix);
    return ignored ? `it matches ${rule?.mark}` : undefined;
  }

  private matcherIn(folder: string): Ignore {
    let matcher = this.matchers.get(folder);
    if (!matcher) {
      matcher = folder === '' ? this.outer : this.matcherIn(parentOf(folder));
      const base = folder === '' ? this.prefix : `${this.prefix}${folder}/`;
      for (const name of IGNORE_FILES) matcher = this.withRules(matcher, join(this.root, folder, name), base);
      this.matchers.set(folder, matcher);
    }
    return matcher;
  }

  private readOuterRules(top: string): void {
    const steps = relative(top, this.root).split(sep).filter(Boolean);
    const sources = gitExcludeFiles(top).map((file) => ({ file, base: '' }));
    for (const step of steps) {
      sources.push(...IGNORE_FILES.map((name) => ({ file: join(top, this.prefix, name), base: this.prefix })));
      this.prefix += `${step}/`;
    }
    for (const { file, base } of sources) {
      this.outerStamps.set(file, fileStamp(file));
      this.outer = this.withRules(this.outer, file, base);
    }
    // Someone who asks for an ignored folder by name wants it indexed.
    if (this.prefix && this.outer.ignores(this.prefix)) this.outer = newMatcher();
  }

  /** One matcher holds the rules of all the folders above too, so that a deeper `!` can undo them as in git. */
  private withRules(matcher: Ignore, file: string, base: string): Ignore {
    const text = existsSync(file) ? readRuleFile(file) : '';
    if (!text) return matcher;
    const extended = newMatcher().add(matcher);
    const shownFile = relative(this.root, file).split(sep).join('/');
    text.split('\n').forEach((line, index) => {
      if (!line.trim() || line.startsWith('#')) return;
      extended.add({ pattern: anchored(line, base), mark: `"${line.trim()}" in ${shownFile}, line ${index + 1}` });
    });
    return extended;
  }
}

/** Rewrites a rule found in the folder `base` so that it means the same from the top. */
function anchored(rule: string, base: string): string {
  if (!base) return rule;
  const negation = rule.startsWith('!') ? '!' : '';
  const pattern = rule.slice(negation.length);
  const anyDepth = pattern.trimEnd().slice(0, -1).includes('/') ? '' : '**/';
  return `${negation}/${base.replace(/[\\*?[\]]/g, '\\$&')}${anyDepth}${pattern.replace(/^\//, '')}`;
}
