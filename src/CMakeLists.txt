# The core library: physics, both back ends and the world. It reads no files and draws nothing.

add_executable(billow-shadergen shadergen/main.cpp)
target_include_directories(billow-shadergen PRIVATE . ${PROJECT_SOURCE_DIR}/include)
# It takes far longer to optimize than to run.
target_compile_options(billow-shadergen PRIVATE -O0)

set(formulas
  ${CMAKE_CURRENT_BINARY_DIR}/member_formulas.wgsl
  ${CMAKE_CURRENT_BINARY_DIR}/contact_formulas.wgsl
  ${CMAKE_CURRENT_BINARY_DIR}/particle_formulas.wgsl
  ${CMAKE_CURRENT_BINARY_DIR}/pool_formulas.wgsl
  ${CMAKE_CURRENT_BINARY_DIR}/detail_formulas.wgsl
  ${CMAKE_CURRENT_BINARY_DIR}/sprite_formulas.wgsl
  ${CMAKE_CURRENT_BINARY_DIR}/lattice_formulas.wgsl
  ${CMAKE_CURRENT_BINARY_DIR}/cloth_formulas.wgsl)
add_custom_command(
  OUTPUT ${formulas}
  COMMAND billow-shadergen ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS billow-shadergen
  VERBATIM)

add_library(billow_core STATIC
  backend/archive.cpp
  backend/memory.cpp
  cpu/cloth.cpp
  cpu/detail.cpp
  cpu/engine.cpp
  cpu/lattice.cpp
  cpu/particles.cpp
  cpu/pool.cpp
  gpu/cloth.cpp
  gpu/contact.cpp
  gpu/detail.cpp
  gpu/engine.cpp
  gpu/lattice.cpp
  gpu/lattice_schedule.cpp
  gpu/particles.cpp
  gpu/picker.cpp
  gpu/pool.cpp
  gpu/surfaces.cpp
  gpu/transfer.cpp
  prepare/bending.cpp
  prepare/cloth.cpp
  prepare/detail.cpp
  prepare/hull.cpp
  prepare/nearest.cpp
  prepare/patches.cpp
  prepare/surface.cpp
  prepare/tethering.cpp
  prepare/weaving.cpp
  prepare/weld.cpp
  world/animator.cpp
  world/batches.cpp
  world/capacity.cpp
  world/checkpoint.cpp
  world/checksum.cpp
  world/choice.cpp
  world/cloth.cpp
  world/cloth_plan.cpp
  world/cloth_stage.cpp
  world/cloth_warnings.cpp
  world/collider.cpp
  world/contact_stage.cpp
  world/details.cpp
  world/dressing.cpp
  world/emitter.cpp
  world/fabrics.cpp
  world/fitting.cpp
  world/harness.cpp
  world/garment.cpp
  world/lattice.cpp
  world/ledger.cpp
  world/meshes.cpp
  world/parameters.cpp
  world/particles.cpp
  world/pool.cpp
  world/pool_stage.cpp
  world/quality.cpp
  world/settling.cpp
  world/shapes/builtin.cpp
  world/shapes/cage.cpp
  world/shapes/cages.cpp
  world/shapes/rigs.cpp
  world/rigs.cpp
  world/skeleton.cpp
  world/solid_tree.cpp
  world/spaces.cpp
  world/values.cpp
  world/view.cpp
  world/view_bounds.cpp
  world/view_meshes.cpp
  world/view_particles.cpp
  world/view_rays.cpp
  world/view_solids.cpp
  world/view_sprites.cpp
  world/wardrobe.cpp
  world/world.cpp)
add_library(billow::core ALIAS billow_core)
billow_embed(billow_core billow::gpu::shaders
  ${formulas}
  gpu/shaders/cloth_alone.wgsl
  gpu/shaders/cloth_begin.wgsl
  gpu/shaders/cloth_bend.wgsl
  gpu/shaders/cloth_confine.wgsl
  gpu/shaders/cloth_edit.wgsl
  gpu/shaders/cloth_fit.wgsl
  gpu/shaders/cloth_force.wgsl
  gpu/shaders/cloth_member.wgsl
  gpu/shaders/cloth_publish.wgsl
  gpu/shaders/cloth_push.wgsl
  gpu/shaders/cloth_relax.wgsl
  gpu/shaders/cloth_share.wgsl
  gpu/shaders/cloth_state.wgsl
  gpu/shaders/cloth_substep.wgsl
  gpu/shaders/cloth_turn.wgsl
  gpu/shaders/contact_aim.wgsl
  gpu/shaders/contact_bound.wgsl
  gpu/shaders/contact_bumps.wgsl
  gpu/shaders/contact_crown.wgsl
  gpu/shaders/contact_examine.wgsl
  gpu/shaders/contact_guard.wgsl
  gpu/shaders/contact_meshes.wgsl
  gpu/shaders/contact_points.wgsl
  gpu/shaders/contact_search.wgsl
  gpu/shaders/contact_skin.wgsl
  gpu/shaders/contact_solve.wgsl
  gpu/shaders/contact_state.wgsl
  gpu/shaders/contact_sums.wgsl
  gpu/shaders/contact_tangents.wgsl
  gpu/shaders/contact_tree.wgsl
  gpu/shaders/contact_walk.wgsl
  gpu/shaders/detail.wgsl
  gpu/shaders/sprite_state.wgsl
  gpu/shaders/lattice_state.wgsl
  gpu/shaders/lattice_strips.wgsl
  gpu/shaders/lattice_tiles.wgsl
  gpu/shaders/particles.wgsl
  gpu/shaders/pick.wgsl
  gpu/shaders/pool_birth.wgsl
  gpu/shaders/pool_census.wgsl
  gpu/shaders/pool_state.wgsl
  gpu/shaders/pool_step.wgsl
  gpu/shaders/surface_place.wgsl
  gpu/shaders/surface_state.wgsl
  gpu/shaders/surface_tree.wgsl)
target_compile_features(billow_core PUBLIC cxx_std_20)
target_include_directories(billow_core PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_compile_definitions(billow_core PRIVATE BILLOW_VERSION="${PROJECT_VERSION}")

# The private headers too, for the renderer, the tests and the benchmarks.
add_library(billow_internal INTERFACE)
target_include_directories(billow_internal INTERFACE .)
target_link_libraries(billow_internal INTERFACE billow_core)

target_link_libraries(billow_core PRIVATE hwy::hwy)
# Vectors of SVE and RVV cannot be struct members. The x86 targets left out add no instruction that
# the formulas use.
set(skipped_targets HWY_ALL_SVE HWY_RVV HWY_SSSE3 HWY_SSE4 HWY_AVX3_DL HWY_AVX3_ZEN4 HWY_AVX3_SPR
  HWY_AVX10_2 HWY_NEON_BF16)
# Each target takes minutes to instrument, and all run the same code.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  target_compile_definitions(billow_core PRIVATE HWY_COMPILE_ONLY_STATIC)
endif()
list(JOIN skipped_targets "|" skipped_targets)
target_compile_definitions(billow_core PRIVATE "HWY_DISABLED_TARGETS=(${skipped_targets})")

if(BILLOW_THREADS)
  target_sources(billow_core PRIVATE cpu/thread_pool.cpp)
  target_link_libraries(billow_core PRIVATE TBB::tbb)
else()
  target_sources(billow_core PRIVATE cpu/no_thread_pool.cpp)
endif()

if(BILLOW_WEBGPU)
  target_sources(billow_core PRIVATE gpu/abort_guard.cpp gpu/host_device.cpp gpu/native_device.cpp)
  find_package(Threads REQUIRED)
  target_link_libraries(billow_core PRIVATE WgpuNative::WgpuNative Threads::Threads)
  target_link_libraries(billow_internal INTERFACE WgpuNative::WgpuNative)
  target_compile_definitions(billow_internal INTERFACE BILLOW_WEBGPU)
else()
  target_sources(billow_core PRIVATE gpu/no_device.cpp)
endif()
