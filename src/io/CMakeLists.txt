# Scenes, meshes and output files, on the core's public API alone.

find_package(nlohmann_json CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(simdutf CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(utf8proc CONFIG REQUIRED)
find_package(xtensor CONFIG REQUIRED)

add_library(billow_io STATIC
  accents.cpp
  atomic_file.cpp
  bake/bake_sink.cpp
  bake/glb_cloth.cpp
  bake/glb_collider.cpp
  bake/glb_file.cpp
  bake/glb_sink.cpp
  bake/glb_stage.cpp
  bake/materials.cpp
  bake/mtl_library.cpp
  bake/obj_sink.cpp
  bake/pc2_sink.cpp
  bake/subject.cpp
  bake/text.cpp
  bake/usd_materials.cpp
  bake/usda_sink.cpp
  body_reader.cpp
  bookmark.cpp
  builtin_scenes.cpp
  checkpoint.cpp
  digest.cpp
  drape.cpp
  file_set.cpp
  formats.cpp
  garment_fit.cpp
  journal.cpp
  keys.cpp
  mapped_file.cpp
  mesh/affine.cpp
  mesh/gltf.cpp
  mesh/gltf_clips.cpp
  mesh/gltf_data.cpp
  mesh/gltf_json.cpp
  mesh/gltf_rig.cpp
  mesh/mesh_file.cpp
  mesh/model.cpp
  mesh/obj.cpp
  mesh/parts.cpp
  mesh/ply.cpp
  mesh/polygons.cpp
  npy.cpp
  npy_sink.cpp
  numbering.cpp
  overrides.cpp
  own_parts.cpp
  particle_warnings.cpp
  ply_sink.cpp
  scene.cpp
  scene_cache.cpp
  scene_files.cpp
  scene_writer.cpp
  toml.cpp
  npy_header.cpp)
add_library(billow::io ALIAS billow_io)
target_link_libraries(billow_io PUBLIC billow_core
  PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson
    simdutf::simdutf tomlplusplus::tomlplusplus utf8proc::utf8proc xtensor)
# It parses a hundred bytes, and optimizing xtensor and <regex> takes many seconds. It is listed
# last, so that the linker keeps the optimized copies of the templates that others share with it.
set_source_files_properties(npy_header.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Each file in scenes/ is a built-in scene, under the file's name.
# The folder is watched, because a glob's own CONFIGURE_DEPENDS prints a line on every build.
file(GLOB scenes ${PROJECT_SOURCE_DIR}/scenes/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes)
billow_embed(billow_io billow::io::embedded ${scenes})
set(scene_list "")
foreach(scene IN LISTS scenes)
  cmake_path(GET scene STEM name)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  string(APPEND scene_list " S(\"${name}\", ${symbol})")
endforeach()
file(CONFIGURE OUTPUT scene_list.hpp CONTENT "#define BILLOW_SCENES(S)${scene_list}\n")
target_include_directories(billow_io PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
