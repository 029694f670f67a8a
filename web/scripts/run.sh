#!/usr/bin/env bash
# run.sh serve [PORT] | test [FILE...] | bench: builds the web package and page, then does that.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=web/scripts/setup.sh
source "$root/web/scripts/setup.sh"

command=$1
shift
build_web
cd "$root/web"
case $command in
  serve) exec node scripts/serve.js "$@" ;;
  test)
    (($# > 0)) || set -- tests/*.test.js
    # One browser at a time: its software GPU already takes every core.
    exec node --test --test-concurrency=1 --test-reporter=spec "$@"
    ;;
  bench)
    # shellcheck source=bench/peers/setup.sh
    source "$root/bench/peers/setup.sh"
    use_peers
    build release billow-judge
    use_environment native
    g++ -std=c++20 -O3 -I"$root/include" -I"$root/tests" bench/plain.cpp -o "$root/build/web/plain"
    exec node bench/main.js "$root/build/web/plain"
    ;;
esac
