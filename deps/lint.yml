# What `./dev lint` needs.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=22.1.0
  - shellcheck=0.11.0
