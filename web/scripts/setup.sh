# shellcheck shell=bash
# Functions for the web scripts. They need $root, and print only to standard error.
# shellcheck source=scripts/setup.sh
source "${root:?}/scripts/setup.sh"

# Installs Emscripten, Node and the npm packages, and puts their programs on PATH.
use_web_tools() {
  use_environment web-binaryen
  use_environment web
  export EM_BINARYEN_ROOT=$root/.deps/web-binaryen EM_CACHE=$root/.deps/emscripten-cache
  export PATH=$root/web/node_modules/.bin:$PATH
  if ! cmp -s "$root/web/package-lock.json" "$root/web/node_modules/installed.json"; then
    (cd "$root/web" && npm ci --ignore-scripts >&2)
    cp "$root/web/package-lock.json" "$root/web/node_modules/installed.json"
  fi
}

# Compiles the engine, and writes it and its tables into web/src/generated.
build_wasm() {
  local folder=$root/build/web tools=$root/.deps/web
  use_web_tools
  if [[ ! $folder/build.ninja -nt $tools/installed.yml ]]; then
    # Highway's headers alone: the folder that holds them has the host's other libraries too.
    mkdir -p "$folder/highway"
    ln -sfn "$tools/include/hwy" "$folder/highway/hwy"
    emcmake cmake -S "$root/web" -B "$folder" -G Ninja --fresh -DCMAKE_BUILD_TYPE=Release \
      -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DHIGHWAY_INCLUDE_DIR="$folder/highway" >&2
  fi
  ninja -C "$folder" --quiet billow-web >&2
  node "$root/web/scripts/embed.js" "$folder"
}

# Builds the npm package into web/dist and the demo page into build/site.
build_web() {
  build_wasm
  node "$root/web/scripts/build.js"
}
