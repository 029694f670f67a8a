# What `./dev run` needs: the compiler, the build tools and the libraries.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx=15.2.0
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - libhwy=1.4.0
  - tbb-devel=2023.1.0
  - wgpu-native=27.0.4.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - libvulkan-loader=1.4.357.0
  - mesa-lavapipe=26.2.3
  - tomlplusplus=3.3.0
  - xtensor=0.27.1
  - simdjson=4.6.11
  - simdutf=8.2.0
  - libutf8proc=2.11.3
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - indicators=2.3
  - doctest=2.5.2
  - reproc-cpp=14.2.8.post0
  - glfw=3.5.1
  - imgui=1.92.8
  - libpng=1.6.59
  - zlib=1.3.2
