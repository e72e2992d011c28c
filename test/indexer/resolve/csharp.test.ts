import { describe, test } from 'vitest';
import { checkCallers, checkEdges } from './project.js';

const SHELVES = `
   --- core/Shelves.cs
   namespace Lib.Stock;
   public class Shelf { public void Fill() {} public static void Audit() {} }
   public class Crate { public void Fill() {} }`;

describe('global usings', () => {
  test('a namespace, a static type and an alias reach the other files of the project, and no further', () =>
    checkCallers(
      `${SHELVES}
   --- web/web.csproj
   --- web/Usings.cs
   global using Lib.Stock;
   global using static Lib.Stock.Shelf;
   global using Box = Lib.Stock.Crate;
   --- web/pages/Page.cs
   class Page { void Show(Shelf a, Box b) { a.Fill(); b.Fill(); Audit(); } }
   --- cli/cli.csproj
   --- cli/Tool.cs
   class Tool { void Run(Shelf a) { a.Fill(); } }`,
      ['Page.Show -> Shelf.Fill', 'Page.Show -> Crate.Fill', 'Page.Show -> Shelf.Audit'],
    ));

  test("a project file declares them too, and a member's type is read in the member's own project", () =>
    checkCallers(
      `${SHELVES}
   --- web/web.csproj
   <ItemGroup><!-- <Using Include="Old" /> --><Using Include="Lib.Stock" /></ItemGroup>
   --- web/Page.cs
   public class Page { public Crate Top { get; } }
   --- cli/cli.csproj
   --- cli/Tool.cs
   class Tool { void Run(Page a) { a.Top.Fill(); } }`,
      ['Tool.Run -> Crate.Fill'],
    ));
});

test("a primary constructor's parameters are in scope in the whole type", () =>
  checkCallers(
    `${SHELVES}
   --- Clerk.cs
   using Lib.Stock;
   class Worker(int id) {}
   class Clerk<T>(Shelf a, List<Crate> rest) : Worker(1) {
     int[] none = [];
     void Work() { a.Fill(); rest[0].Fill(); }
   }`,
    ['Clerk -> Worker', 'Clerk.Work -> Shelf.Fill', 'Clerk.Work -> Crate.Fill'],
  ));

test('types of one name are told apart by their number of type parameters', async () => {
  const fixture = `
    --- Plain.cs
    interface IRule { void Check(); }
    --- Generic.cs
    interface IRule<T> { void Check(); }
    --- Use.cs
    class Use { void A(IRule rule) => rule.Check(); void B(IRule<int> rule) => rule.Check(); }`;
  await checkCallers(fixture, ['Use.A -> Plain.cs:IRule.Check', 'Use.B -> Generic.cs:IRule.Check']);
  await checkEdges('reference', fixture, ['Use.A -> Plain.cs:IRule', 'Use.B -> Generic.cs:IRule']);
});

test('extension methods apply to any type, to what a container converts to, and likely to an unknown library type', () =>
  checkCallers(
    `${SHELVES}
   --- Extras.cs
   using Lib.Stock;
   static class Extras {
     public static T Logged<T>(this T value) => value;
     public static T Pick<T>(this IEnumerable<T> all) => default;
     public static void AddStock(this IServiceCollection services) {}
     public static void RunQuery(this IDbConnection connection, string sql) {}
     static void A(Shelf a) => a.Logged().Fill();
     static void B(Crate[] all) => all.Pick().Fill();
     static void C(HostBuilder host) => host.Services.AddStock();
     static void D(DbCommand command) => command.RunQuery(1);
   }`,
    [
      'Extras.A -> Extras.Logged',
      'Extras.A -> Shelf.Fill',
      'Extras.B -> Extras.Pick',
      'Extras.B -> Crate.Fill',
      'Extras.C -> Extras.AddStock (likely)',
      'Extras.D -> Extras.RunQuery (guess)',
    ],
  ));

test('lambdas, delegates, out variables, indexers and pairs carry their types', () =>
  checkCallers(
    `${SHELVES}
   --- Use.cs
   using Lib.Stock;
   delegate void Visitor(Crate item);
   class Use {
     Shelf this[int at] => null;
     R Pluck<R>(Expression<Func<Use, R>> pick) => default;
     void Each(Visitor visit) {}
     bool Find(out Crate found) => true;
     void A() => Pluck(x => x[0]).Fill();
     void B() => Each(x => x.Fill());
     void C() { if (Find(out var x)) x.Fill(); }
     void D(Dictionary<Shelf, Crate> all) { foreach (var x in all) x.Key.Fill(); all.TryGetValue(null, out var y); y.Fill(); }
   }`,
    [
      ...['A -> Use.Pluck', 'A -> Shelf.Fill', 'B -> Use.Each', 'B -> Crate.Fill'],
      ...['C -> Use.Find', 'C -> Crate.Fill', 'D -> Shelf.Fill', 'D -> Crate.Fill'],
    ].map((edge) => `Use.${edge}`),
  ));

test('overloads are chosen as the compiler chooses them', () =>
  checkCallers(
    `
    --- Log.cs
    class Log {
      public void Put(string text) {}
      public void Put<T>(string text, T value) {}
      public void Put(string text, params object[] values) {}
      public void On(Func<int, bool> test) {}
      public void On(Func<int, int, bool> test) {}
      public void Sum(List<int> all) {}
      public void Sum(List<string> all) {}
      void A() => Put("a");
      void B() => Put("a", 1);
      void C(object[] all) => Put("a", all);
      void D() => On((a, b) => true);
      void E(List<string> all) => Sum(all);
    }`,
    ['Log.A -> Log.Put:2', 'Log.B -> Log.Put:3', 'Log.C -> Log.Put:4', 'Log.D -> Log.On:6', 'Log.E -> Log.Sum:8'],
  ));

test('an attribute is a use of its class', () =>
  checkCallers(
    `
    --- Job.cs
    class RetryAttribute : Attribute {}
    class Job { [Retry] void Run() {} }`,
    ['Job.Run -> RetryAttribute'],
  ));
