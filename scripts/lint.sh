#!/usr/bin/env bash
# ./dev lint [--fix]. Runs every linter even if one fails. --fix reformats the sources first.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
# shellcheck source=bench/peers/setup.sh
source "$root/bench/peers/setup.sh"
cd "$root"

case $* in
  "") format_options=(--dry-run --Werror) ;;
  --fix) format_options=(-i) ;;
  *)
    echo "usage: ./dev lint [--fix]" >&2
    exit 2
    ;;
esac

# sources TEST... prints the project's own files that pass find's tests, each ended by a zero byte.
sources() {
  find . -type d \( -name .git -o -name .deps -o -name build -o -name node_modules \) -prune \
    -o -type f \( "$@" \) -print0
}

format() {
  sources -name '*.[ch]pp' -o -name '*.inl' -o -name '*.[ch]' |
    xargs -0 clang-format "${format_options[@]}"
}

shell() {
  sources -name '*.sh' -o -path ./dev -o -path ./.ci/run | xargs -0 shellcheck --external-sources
}

# Prints a build folder and a file to check with its commands, each ended by a zero byte. Most files
# are checked a folder at a time, which is several times faster. The C++ in web/ needs Emscripten's
# headers, and is left to that folder's script.
tidy_jobs() {
  local united file
  mapfile -t united < <(sed -n 's/^ *"file": "\(.*\.cxx\)",$/\1/p' build/lint/compile_commands.json)
  printf 'build/lint\0%s\0' "${united[@]}"
  sources -name '*.cpp' ! -path './web/*' | while read -rd '' file; do
    grep -qF "\"$root/${file#./}\"" "${united[@]}" || printf 'build/release\0%s\0' "$file"
  done
}

# Headers are checked through the files that include them.
tidy() {
  local compiler=$root/.deps/native/bin/g++
  # Clang is told the folders that this compiler searches of its own accord.
  tidy_jobs | xargs -0 -n 2 -P "$(nproc)" clang-tidy --quiet \
    --extra-arg="-isystem$root/.deps/native/include" \
    --extra-arg="--sysroot=$("$compiler" -print-sysroot)" \
    --extra-arg="--gcc-install-dir=$(dirname "$("$compiler" -print-libgcc-file-name)")" -p
}

web() {
  [[ ! -e web/scripts/lint.sh ]] || web/scripts/lint.sh "$@"
}

# check NAME COMMAND...
check() {
  "${@:2}" || {
    echo "Failed: $1" >&2
    return 1
  }
}

check_the_rest() {
  local status=0
  check shellcheck shell || status=1
  check includes scripts/check_includes.sh || status=1
  check python python/scripts/run.sh lint "$@" || status=1
  check web web "$@" || status=1
  return "$status"
}

# Configures the build, which writes the compile commands and the generated headers. One
# benchmark includes Bullet's.
use_peers
build lint build.ninja
use_environment lint

status=0
check clang-format format || status=1
python/scripts/run.sh configure # clang-tidy needs the module's compile commands
# The others use one core at a time, so clang-tidy runs beside them.
check clang-tidy tidy >&2 | check_the_rest "$@" || status=1
((status == 0))
