#!/usr/bin/env bash
# Labels the calls of a C# repository with the Roslyn of a .NET SDK, version 8 or later. It needs no NuGet package.
#
#   DOTNET_ROOT=… bash bench/labels/label-csharp.sh REPOSITORY [PREPROCESSOR_SYMBOL...] > LABELS/NAME.tsv
set -euo pipefail

newest() { printf '%s\n' "$@" | sort -V | tail -n 1; }
roslyn=$(newest "$DOTNET_ROOT"/sdk/*/Roslyn/bincore)
framework=$(newest "$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/net*)
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

cp "$roslyn"/Microsoft.CodeAnalysis{,.CSharp}.dll "$out"
cp "$roslyn/csc.runtimeconfig.json" "$out/label.runtimeconfig.json"
references=()
for assembly in "$framework"/*.dll "$out"/*.dll; do references+=("-r:$assembly"); done
"$DOTNET_ROOT/dotnet" "$roslyn/csc.dll" -nologo "${references[@]}" "-out:$out/label.dll" "$(dirname "$0")/LabelCSharp.cs" >&2
"$DOTNET_ROOT/dotnet" "$out/label.dll" "$framework" "$@"
