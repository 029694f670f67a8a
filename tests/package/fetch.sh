#!/usr/bin/env bash
# The guide's FetchContent project, from a git URL that holds the working tree as it is.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

git init --quiet --initial-branch main origin
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --ignore-failed-read --files-from - -c | tar -C origin -x
git -C origin add --all
git -C origin -c user.name=test -c user.email=test@localhost commit --quiet --message Billow

mkdir game
cp "$root/examples/cpp/main.cpp" game
cp "$root/examples/c/main.c" game
{
  cmake_snippet FetchContent
  echo 'add_executable(game-c main.c)'
  echo 'target_link_libraries(game-c PRIVATE billow::c)'
} >game/CMakeLists.txt

# The libraries of files, pictures and windows are put out of reach.
options=(-S game -G Ninja -DCMAKE_BUILD_TYPE=Release -DBILLOW_URL="file://$scratch/origin"
  -DFETCHCONTENT_BASE_DIR="$scratch/fetched" -DCMAKE_PREFIX_PATH="$root/.deps/native"
  -Wno-unused-cli)
for package in CLI11 doctest glfw3 nlohmann_json PNG reproc++ simdjson simdutf tomlplusplus utf8proc xtensor; do
  options+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done
export CC=$root/.deps/native/bin/gcc CXX=$root/.deps/native/bin/g++
expect 'run on the CPU alone' cmake "${options[@]}" -B without-gpu -DCMAKE_DISABLE_FIND_PACKAGE_WgpuNative=ON

# Placed as ./dev places its own, this build finds the engine's objects in the compiler cache.
clone=$scratch/fetched/billow-src
ln -s "$root/.deps" "$clone/.deps"
cmake "${options[@]}" -B "$clone/build/release" -DCMAKE_CXX_COMPILER="$clone/.deps/native/bin/g++" \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache >/dev/null
CCACHE_DIR=$root/.deps/ccache CCACHE_BASEDIR=$clone ninja -C "$clone/build/release" --quiet
expect "$resting" "$clone/build/release/game"
expect "$hanging" "$clone/build/release/game-c"
