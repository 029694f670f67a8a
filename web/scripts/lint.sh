#!/usr/bin/env bash
# lint.sh [--fix]: Prettier, tsc, ESLint and clang-tidy on web/, and the peers' JavaScript.
# Runs each even if one fails.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=web/scripts/setup.sh
source "$root/web/scripts/setup.sh"

# The types of the parameters are generated.
build_wasm
cd "$root/web"

format=--check
[[ ${1:-} != --fix ]] || format=--write
status=0
prettier "$format" --log-level warn --config .prettierrc . ../bench/peers/*.js \
  ../examples/node || status=1
tsc --noEmit || status=1
eslint --max-warnings 0 "$@" . || status=1
for folder in ../bench/peers ../examples/node; do
  (cd "$folder" && eslint --config "$root/web/eslint.config.js" --max-warnings 0 "$@" .) || status=1
done
# The engine is checked as it is compiled, most of it as one file. Clang is told what em++ adds of
# its own accord. The check that is left out fires on any extern constant where there are no threads.
use_environment lint
sed -n 's,^ *"file": "\(.*\(/web/engine\|/billow.dir\)/.*\)"\,$,\1,p' "$root/build/web/compile_commands.json" |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p "$root/build/web" \
  --checks=-bugprone-dynamic-static-initializers \
  --extra-arg=--target=wasm32-unknown-emscripten --extra-arg="--sysroot=$EM_CACHE/sysroot" \
  --extra-arg="-isystem$EM_CACHE/sysroot/include/compat" || status=1
exit "$status"
