# shellcheck shell=bash
# Functions for ./dev and the scripts it starts. They need $root, and print only to standard error.
: "${root:?}"

micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.2-0

# Prints the path of micromamba, mamba or conda, downloading the first if there is none.
find_installer() {
  local own=$root/.deps/micromamba
  type -P micromamba || type -P mamba || type -P conda || {
    if [[ ! -x $own ]]; then
      curl --fail --location --silent --show-error --output "$own.part" \
        "$micromamba_release/micromamba-linux-64" || return
      chmod +x "$own.part"
      mv "$own.part" "$own"
    fi
    echo "$own"
  }
}

# use_environment NAME installs deps/NAME.yml into .deps/NAME if that is missing or out of date, and
# puts its programs first on PATH.
use_environment() {
  local list=$root/deps/$1.yml prefix=$root/.deps/$1 installer
  if ! cmp -s "$list" "$prefix/installed.yml"; then
    if [[ $(uname -sm) != "Linux x86_64" ]]; then
      echo "./dev sets up x86-64 Linux only; elsewhere, build with CMake as in the README." >&2
      exit 1
    fi
    echo "Installing the packages of deps/$1.yml into .deps/$1" >&2
    mkdir -p "$root/.deps"
    installer=$(find_installer)
    rm -rf "$prefix"
    "$installer" env create --yes --quiet --prefix "$prefix" --file "$list" >&2
    cp "$list" "$prefix/installed.yml"
  fi
  export PATH=$prefix/bin:$PATH
}

# build PRESET TARGET...
build() {
  local preset=$1 native=$root/.deps/native
  local folder=$root/build/$preset
  shift
  use_environment native
  if [[ ! $folder/build.ninja -nt $native/installed.yml ]]; then
    cmake -S "$root" --preset "$preset" --fresh -DCMAKE_PREFIX_PATH="$native" \
      -DCMAKE_CXX_COMPILER="$native/bin/g++" -DCMAKE_CXX_COMPILER_LAUNCHER="$native/bin/ccache" >&2
  fi
  CCACHE_DIR=$root/.deps/ccache CCACHE_BASEDIR=$root ninja -C "$folder" "$@" |
    { grep --line-buffered -v '^ninja: \(Entering\|no work\)' || true; } >&2
}
