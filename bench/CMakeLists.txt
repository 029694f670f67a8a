find_package(CLI11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_executable(billow-bench main.cpp harness.cpp founding_cpu.cpp cloth_scene.cpp cloth_trial.cpp
  ${PROJECT_SOURCE_DIR}/tests/support/sheets.cpp)
target_include_directories(billow-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(billow-bench PRIVATE billow_internal CLI11::CLI11 Threads::Threads)
# The plain baselines get the compiler's usual freedom.
set_source_files_properties(founding_cpu.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

if(BILLOW_WEBGPU)
  target_sources(billow-bench PRIVATE cloth_gpu.cpp founding_gpu.cpp literal.cpp render.cpp)
  target_link_libraries(billow-bench PRIVATE billow::render)
  billow_embed(billow-bench billow::bench literal_lattice.wgsl literal_particles.wgsl)
endif()
