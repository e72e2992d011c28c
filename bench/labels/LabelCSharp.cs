// Labels the calls of a C# repository with Roslyn, for bench/call-graph.ts. label-csharp.sh builds and runs it.
//
// All files are compiled together against the framework alone. A row is a call of a method, or a `new T(…)`, that
// binds to one symbol and has no argument of an unknown type. Calls of delegates are left out.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var (framework, root, symbols) = (args[0], args[1], args[2..]);
var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: symbols);
var trees = Directory.EnumerateFiles(root, "*.cs", SearchOption.AllDirectories).Order()
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, Path.GetRelativePath(root, path)))
    .ToList();
string[] implicitUsings = ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading", "System.Threading.Tasks"];
var compilation = CSharpCompilation.Create(
    "labelled",
    [.. trees, CSharpSyntaxTree.ParseText(string.Concat(implicitUsings.Select(name => $"global using {name};")), options)],
    Directory.EnumerateFiles(framework, "*.dll").Select(path => MetadataReference.CreateFromFile(path)),
    new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));

var rows = new List<(string Path, int Line, string Name, string Target)>();
foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        var (callee, arguments) = node switch
        {
            InvocationExpressionSyntax call => (call.Expression, call.ArgumentList),
            ObjectCreationExpressionSyntax creation => (creation.Type, creation.ArgumentList),
            _ => (null, null),
        };
        if (NameIn(callee) is not { } name || model.GetSymbolInfo(node).Symbol is not IMethodSymbol method) continue;
        if (method.MethodKind == MethodKind.DelegateInvoke) continue;
        if (arguments?.Arguments.Any(argument => model.GetTypeInfo(argument.Expression).Type?.TypeKind == TypeKind.Error) == true) continue;
        var declared = (method.ReducedFrom ?? method).OriginalDefinition;
        var place = (declared.PartialImplementationPart ?? declared).Locations.FirstOrDefault(location => location.IsInSource);
        var isNamesake = place is null && compilation.ContainsSymbolsWithName(name.Text, SymbolFilter.TypeAndMember);
        // The compiler writes some methods itself, such as a record's `ToString`.
        if (declared.IsImplicitlyDeclared && declared.MethodKind != MethodKind.Constructor) continue;
        if (place is null && !isNamesake) continue;
        rows.Add((tree.FilePath, LineOf(name.GetLocation()), name.Text, place is null ? "-\t0" : $"{place.SourceTree.FilePath}\t{LineOf(place)}"));
    }
}

Console.WriteLine("path\tline\tname\ttarget_path\ttarget_line");
// A row cannot tell two callees of one name on one line apart.
foreach (var site in rows.Distinct().GroupBy(row => (row.Path, row.Line, row.Name)).Where(site => site.Count() == 1))
    Console.WriteLine($"{site.Key.Path}\t{site.Key.Line}\t{site.Key.Name}\t{site.Single().Target}");

static int LineOf(Location location) => location.GetLineSpan().StartLinePosition.Line + 1;

static SyntaxToken? NameIn(ExpressionSyntax callee) => callee switch
{
    SimpleNameSyntax simple => simple.Identifier,
    MemberAccessExpressionSyntax member => member.Name.Identifier,
    MemberBindingExpressionSyntax member => member.Name.Identifier,
    QualifiedNameSyntax qualified => qualified.Right.Identifier,
    _ => null,
};
