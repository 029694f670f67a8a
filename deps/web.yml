# What the web package needs: Emscripten, Node, the build tools and Highway's headers.
channels: [conda-forge, nodefaults]
dependencies:
  - emscripten=4.0.9
  - nodejs=24.16.0
  - cmake=4.4.4
  - ninja=1.13.2
  - libhwy=1.4.0
