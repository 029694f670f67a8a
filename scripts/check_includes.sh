#!/usr/bin/env bash
# Fails if a folder includes a header that docs/architecture.md does not give it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

core='billow/[^/]+'
public='billow/.*'
device='gpu/(device|native_device|queue|transfer|abort_guard)\.hpp'
own='[^/]+'

# A folder, and a pattern for all that it may include between quotes.
declare -A allowed=(
  [include/billow]=$public
  [src/physics]='physics/.*'
  [src/prepare]="$core|(physics|prepare)/.*"
  [src/backend]="$core|(physics|backend)/.*"
  [src/shadergen]='(physics|backend|shadergen)/.*'
  [src/cpu]="$core|(physics|prepare|backend|cpu)/.*"
  [src/gpu]="$core|(prepare|backend|gpu)/.*"
  [src/world]="$core|(physics|prepare|backend|world)/.*|(cpu|gpu)/engine\.hpp|gpu/shaders\.hpp"
  [src/io]="$core|billow/io/.*|$own|(bake|mesh)/.*"
  [src/render]="$public|render/.*|$device|world/(placement|view_sprites)\.hpp"
  [src/c]="$public|$own"
  [apps]="$public|$own|\.\./billow/.*|$device|render/webgpu\.hpp"
  [python]="$public|$own"
  [examples]="$public|$own"
  [web/engine]="$core|$own|$device|gpu/shaders\.hpp|prepare/scalar\.hpp|world/(affine|checksum|values|view_sprites)\.hpp"
)

status=0
for folder in "${!allowed[@]}"; do
  if grep --recursive --line-number --include='*.[ch]pp' --include='*.[ch]' --include='*.inl' \
    '^#include "' "$folder" | grep --extended-regexp --invert-match "\"(${allowed[$folder]})\""; then
    echo "$folder may not include the above" >&2
    status=1
  fi
done
# The core's headers must do without the libraries that a game leaves out.
if grep --line-number --extended-regexp '^#include "billow/(io|render)/' include/billow/*.h*; then
  status=1
fi
exit $status
