#!/bin/sh
# Removes from node_modules what this platform never loads.
set -eu
cd node_modules
find onnxruntime-node/bin -mindepth 3 -maxdepth 3 ! -path "*/linux/$(node -p process.arch)" -exec rm -r {} +
# The build fails here if the native runtime does not load, so its fallback is not needed.
node -e "require('onnxruntime-node')"
rm ../dist/vendor/ort-wasm-* ../dist/vendor/onnxruntime-web.js
find . -type f \( -name '*.map' -o -name '*.d.ts' -o -name '*.d.mts' -o -name '*.d.cts' \) -delete
