import { existsSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { worktreeAround } from '../../common/roots.js';
import { MAX_FOLDER_DEPTH, MAX_PATH_BYTES } from '../index/limits.js';
import type { Gap } from './gaps.js';
import { isLinkedWorktree } from './git-excludes.js';
import { gapsOf, IGNORE_FILES, IgnoreFiles, parentOf, standIn, standInIfUndecodable } from './ignore-files.js';
import { PROJECT_CONFIG, readProjectConfig } from './project-config.js';
import { decidingRule, parseRule, type Rule, reasonAlong } from './rule.js';
import { TrackedFiles } from './tracked-files.js';

const VERSION_CONTROL = new Set(['.git', '.hg', '.svn', '.jj']);
/** Names such as `build` and `vendor` are left to the ignore files: some projects keep source there. */
const TOOL_FOLDERS = new Set(
  `node_modules bower_components __pycache__ site-packages .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache .next
  .nuxt .svelte-kit .turbo .parcel-cache .yarn .gradle .idea .terraform .zig-cache .dart_tool`.split(/\s+/),
);
/** Files by which a virtual environment or a cache, such as Cargo's target folder, declares itself. */
const TOOL_MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

/** Whether a change to this path can change which other paths are indexed. */
export function affectsRules(path: string): boolean {
  const name = posix.basename(path);
  return path === PROJECT_CONFIG || name === '.git' || IGNORE_FILES.includes(name) || TOOL_MARKERS.includes(name);
}

/** Decides what belongs in a project's index, for the walker and the watcher alike. Make a new one when rules change. */
export class IgnoreRules {
  readonly problems: string[];
  readonly encoding: string;
  private readonly included: Rule[];
  private readonly excluded: Rule[];
  /** The folders that `include` patterns name, which are entered even when ignored. */
  private readonly includePaths: string[][];
  private readonly top: string | undefined;
  /** Where Fovea's home lies inside the root, with a final slash. */
  private readonly homePrefix: string | undefined;
  private readonly files: IgnoreFiles;
  private readonly folderReasons = new Map<string, string | undefined>();

  constructor(
    private readonly root: string,
    foveaHome: string,
    private readonly tracked: TrackedFiles = new TrackedFiles(root),
  ) {
    const { include, exclude, encoding, problems, fault } = readProjectConfig(root);
    this.problems = problems;
    this.encoding = encoding;
    this.included = include.flatMap((pattern) => parseRule(pattern, `${PROJECT_CONFIG} includes it`) ?? []);
    const exclusion = (pattern: string): Rule | undefined =>
      standInIfUndecodable(pattern, PROJECT_CONFIG, '') ??
      parseRule(pattern, `${PROJECT_CONFIG} excludes "${pattern}"`);
    this.excluded = fault
      ? [standIn(PROJECT_CONFIG, '', fault)]
      : exclude.flatMap((pattern) => exclusion(pattern) ?? []);
    this.includePaths = include.map((pattern) => pattern.replace(/^\/|\/$/g, '').split('/'));
    const home = foveaHome + sep;
    this.homePrefix = home.startsWith(root + sep) ? home.slice(root.length + 1).replaceAll(sep, '/') : undefined;
    this.top = worktreeAround(root);
    this.files = new IgnoreFiles(root, this.top);
  }

  /** Whether a rule file outside the root, which no watch covers, has changed. */
  get isOutdated(): boolean {
    return worktreeAround(this.root) !== this.top || this.files.isOutdated;
  }

  /** What is left out because a file of rules in this folder is at fault. */
  gapsIn(folder: string): Gap[] {
    return [...(folder === '' ? gapsOf(this.excluded) : []), ...this.files.gapsIn(folder)];
  }

  /**
   * Finds out what git tracks in a folder, if a repository begins there. Its paths are judged rightly only then.
   * Most folders list no hidden entry, and so need no look for a repository or for rules.
   */
  async enter(folder: string, hasHiddenEntry = true): Promise<void> {
    if (!hasHiddenEntry && folder !== '') return this.files.noteNoneIn(folder);
    const absolute = join(this.root, folder);
    const top = folder === '' ? this.top : existsSync(join(absolute, '.git')) && absolute;
    if (top) await this.tracked.add(folder, top);
  }

  /** Why a path is left out, or undefined if it is not. */
  reasonToIgnore(path: string, isFolder: boolean): string | undefined {
    const barred = this.barReason(path, isFolder);
    if (barred) return barred;
    const reason = this.ruleReason(path, isFolder);
    if (!reason || configReason(this.included, path, isFolder)) return undefined;
    if (isFolder && this.leadsToInclude(path)) return undefined;
    return this.isTracked(path, isFolder) ? this.strictReason(path, isFolder) : reason;
  }

  /** Whether git's rules are all that stands against a path, so that it would be indexed if git tracked it. */
  isOnlyGitIgnored(path: string, isFolder: boolean): boolean {
    return !!this.ruleReason(path, isFolder) && !this.barReason(path, isFolder) && !this.strictReason(path, isFolder);
  }

  private ruleReason(path: string, isFolder: boolean): string | undefined {
    if (isFolder) return this.folderReason(path);
    return this.folderReason(parentOf(path)) ?? this.files.reasonAgainst(path, false);
  }

  /** What an ignored clone tracks does not count, so each ignored folder on the way must be tracked too. */
  private isTracked(path: string, isFolder: boolean): boolean {
    return !this.ruleReason(path, isFolder) || (this.tracked.has(path) && this.isTracked(parentOf(path), true));
  }

  /** Reasons that hold for tracked files too. */
  private strictReason(path: string, isFolder: boolean): string | undefined {
    return reasonAlong(
      path,
      isFolder,
      (part, isPartFolder) =>
        this.files.reasonAgainstTracked(part, isPartFolder) ?? (isPartFolder ? this.toolReason(part) : undefined),
    );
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
    return configReason(this.excluded, path, isFolder);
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
      const reason =
        this.folderReason(parentOf(folder)) ?? this.files.reasonAgainst(folder, true) ?? this.toolReason(folder);
      this.folderReasons.set(folder, reason);
    }
    return this.folderReasons.get(folder);
  }

  private toolReason(folder: string): string | undefined {
    const absolute = this.root + sep + folder;
    if (TOOL_FOLDERS.has(posix.basename(folder)) || TOOL_MARKERS.some((name) => existsSync(absolute + sep + name))) {
      return `${folder}/ holds dependencies or a cache`;
    }
    const isOtherWorktree = this.top && existsSync(`${absolute}${sep}.git`) && isLinkedWorktree(absolute);
    return isOtherWorktree ? `${folder}/ is another git worktree` : undefined;
  }
}

function configReason(rules: readonly Rule[], path: string, isFolder: boolean): string | undefined {
  return rules.length > 0 ? reasonAlong(path, isFolder, (...part) => decidingRule(rules, ...part)?.reason) : undefined;
}
