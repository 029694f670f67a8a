#!/usr/bin/env bash
# ./dev lint [--fix]. Runs every linter even if one fails. --fix reformats the sources first.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
cd "$root"

case $* in
  "") format_options=(--dry-run --Werror) ;;
  --fix) format_options=(-i) ;;
  *)
    echo "usage: ./dev lint [--fix]" >&2
    exit 2
    ;;
esac

# Prints the files that match the patterns, committed or not, each ended by a zero byte.
sources() {
  local file
  git ls-files -z --cached --others --exclude-standard -- "$@" | while IFS= read -rd '' file; do
    if [[ -f $file ]]; then printf '%s\0' "$file"; fi
  done
}

format() {
  sources '*.cpp' '*.hpp' '*.inl' '*.h' | xargs -0 clang-format "${format_options[@]}"
}

shell() {
  sources '*.sh' dev .ci/run | xargs -0 shellcheck --external-sources
}

# Headers are checked through the files that include them. The C++ in web/ needs Emscripten's
# headers, and is left to that folder's script.
tidy() {
  local compiler=$root/.deps/native/bin/g++
  # Clang is told the folders that this compiler searches of its own accord.
  sources '*.cpp' ':!web/' | xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p build/release \
    --extra-arg="-isystem$root/.deps/native/include" \
    --extra-arg="--sysroot=$("$compiler" -print-sysroot)" \
    --extra-arg="--gcc-install-dir=$(dirname "$("$compiler" -print-libgcc-file-name)")"
}

web() {
  [[ ! -e web/scripts/lint.sh ]] || web/scripts/lint.sh "$@"
}

# Configures the build, which writes the compile commands and the generated headers.
build release build.ninja
use_environment lint

failed=()
format || failed+=(clang-format)
shell || failed+=(shellcheck)
tidy || failed+=(clang-tidy)
web "$@" || failed+=(web)
if ((${#failed[@]} > 0)); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
