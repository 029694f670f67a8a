# shellcheck shell=bash
# Installs the engines that the cloth is timed beside. It needs $root and scripts/setup.sh.

# Puts Node on PATH, installs jolt-physics, and tells the release build where Bullet is.
use_peers() {
  local peers=${root:?}/bench/peers bullet=$root/.deps/bench/lib/cmake/bullet
  use_environment bench
  if ! cmp -s "$peers/package-lock.json" "$peers/node_modules/installed.json"; then
    (cd "$peers" && npm ci --ignore-scripts >&2)
    cp "$peers/package-lock.json" "$peers/node_modules/installed.json"
  fi
  build release build.ninja
  grep -qxF "Bullet_DIR:PATH=$bullet" "$root/build/release/CMakeCache.txt" ||
    cmake -DBullet_DIR:PATH="$bullet" "$root/build/release" >&2
}
