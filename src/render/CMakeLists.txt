# The renderer: pictures of a world, drawn with WebGPU.
add_library(billow_render STATIC
  cloth_layer.cpp
  framing.cpp
  lattice_mesh.cpp
  particle_layer.cpp
  renderer.cpp
  shaders.cpp
  solid_layer.cpp
  source.cpp
  sprite_layer.cpp
  stage.cpp
  viewpoint.cpp
  webgpu.cpp)
add_library(billow::render ALIAS billow_render)
billow_embed(billow_render billow::render::shaders
  shaders/cloth.wgsl
  shaders/gather.wgsl
  shaders/glow.wgsl
  shaders/grid_normals.wgsl
  shaders/light.wgsl
  shaders/solid.wgsl
  shaders/splat.wgsl
  shaders/sprites.wgsl
  shaders/stage.wgsl
  shaders/surface.wgsl
  shaders/trails.wgsl
  shaders/wires.wgsl)
target_link_libraries(billow_render PUBLIC billow_core PRIVATE billow_internal)

if(NOT TARGET billow_io)
  return()
endif()

# Sinks that write those pictures to .png, .mp4 and .gif files.
find_package(PNG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)
add_library(billow_pictures STATIC filming_sink.cpp formats.cpp png_sink.cpp video_sink.cpp)
add_library(billow::pictures ALIAS billow_pictures)
target_include_directories(billow_pictures PRIVATE ..)
target_link_libraries(billow_pictures PUBLIC billow_render billow_io PRIVATE PNG::PNG reproc++)
