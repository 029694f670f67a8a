# Emscripten's package pins binaryen 117, with which it cannot link optimized code.
channels: [conda-forge, nodefaults]
dependencies:
  - binaryen=121
