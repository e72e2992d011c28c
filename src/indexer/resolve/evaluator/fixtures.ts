// pytest's fixtures. The queries give each one a second name, `NAME fixture`, which no code can spell.
import { foldersUpFrom, pathOf } from '../modules/paths.js';
import type { BindingContext } from '../symbols/binding-context.js';
import type { CodeEntity } from '../symbols/file-symbols.js';
import { doubted, entityOf, instance, type MaybeValue, named } from '../symbols/values.js';
import { contentOf, follow } from './evaluate.js';
import { searchOrder } from './inheritance.js';
import { moduleMember } from './members.js';

/** What the queries call the fixtures that every test gets without asking. */
const AUTOUSE = '*';
const MAX_PLUGIN_FILES = 8;

function declaredIn(context: BindingContext, holder: CodeEntity, name: string): CodeEntity[] {
  return context
    .membersNamed(holder, `${name} fixture`)
    .flatMap((alias) => entityOf(follow(context, alias, 'value')) ?? []);
}

function isFixture(context: BindingContext, entity: CodeEntity): boolean {
  return declaredIn(context, context.parentOf(entity), entity.symbol.name).includes(entity);
}

function offeredBy(context: BindingContext, holder: CodeEntity, name: string): CodeEntity[] {
  const own = declaredIn(context, holder, name);
  if (own.length > 0 || holder.id !== 0 || name === AUTOUSE) return own;
  const imported = entityOf(moduleMember(context, holder, name, 'value'));
  return imported && isFixture(context, imported) ? [imported] : [];
}

/** The test's class and its bases, its module, and then each `conftest.py` up the folders. */
function holdersFor(context: BindingContext, scope: CodeEntity): CodeEntity[] {
  const { file } = scope;
  const classes = scope.id === 0 ? [] : searchOrder(context, instance(scope)).map(({ entity }) => entity);
  const conftests = foldersUpFrom(file.folder).flatMap((folder) => context.fileAt(pathOf(folder, 'conftest.py')) ?? []);
  return [...classes, ...[...new Set([file, ...conftests])].map((each) => context.entity(each, 0))];
}

/** What a fixture returns or yields. */
function providedBy(context: BindingContext, fixture: CodeEntity): MaybeValue {
  const result = contentOf(context, fixture);
  return result?.kind === 'external' && /^(?:Async)?(?:Generator|Iterator)$/.test(result.name)
    ? result.args[0]
    : result;
}

/** The fixture that a name means in a class or a module. With `isOverriding`, the nearest is the one that asks. */
export function findFixture(
  context: BindingContext,
  scope: CodeEntity,
  name: string,
  isOverriding: boolean,
): MaybeValue {
  const offered = holdersFor(context, scope).flatMap((holder) => offeredBy(context, holder, name));
  if (name === AUTOUSE) return named(offered);
  const near = offered[Number(isOverriding)];
  // Any module can be loaded as a plugin, but a test module or a conftest.py keeps its fixtures to itself.
  const plugins = near
    ? []
    : context
        .callablesNamed(name, scope.file.grammar.family, MAX_PLUGIN_FILES)
        .filter(
          (each) => !offered.includes(each) && !/(?:^|\/)(?:conftest|test_[^/]*|[^/]*_test)\.py$/.test(each.file.path),
        )
        .filter((each) => context.parentOf(each).id === 0 && isFixture(context, each));
  const fixture = near ?? (plugins.length === 1 ? plugins[0] : undefined);
  return (
    fixture && doubted({ kind: 'named', entities: [fixture], whenRead: () => providedBy(context, fixture) }, !near)
  );
}
