# What `./dev lint` needs.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=22.1.0
  - clang-22=22.1.0  # its own headers, such as stddef.h
  - shellcheck=0.11.0
