find_package(CLI11 CONFIG REQUIRED)

add_executable(billow-bench main.cpp harness.cpp founding_cpu.cpp)
target_include_directories(billow-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(billow-bench PRIVATE billow_internal CLI11::CLI11)
# The plain baselines get the compiler's usual freedom.
set_source_files_properties(founding_cpu.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

if(BILLOW_WEBGPU)
  target_sources(billow-bench PRIVATE founding_gpu.cpp literal.cpp render.cpp)
  target_link_libraries(billow-bench PRIVATE billow::render)
  billow_embed(billow-bench billow::bench literal_lattice.wgsl literal_particles.wgsl)
endif()
