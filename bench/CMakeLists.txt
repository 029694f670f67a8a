find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(billow_bench_support STATIC harness.cpp cloth_scene.cpp cloth_trial.cpp
  peers/protocol.cpp ${PROJECT_SOURCE_DIR}/tests/support/crossings.cpp
  ${PROJECT_SOURCE_DIR}/tests/support/sheets.cpp)
target_include_directories(billow_bench_support PUBLIC . ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(billow_bench_support PUBLIC billow_internal Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json reproc++)
add_subdirectory(peers)

add_executable(billow-bench main.cpp calls.cpp choice.cpp founding_cpu.cpp cloth_cpu.cpp
  cloth_prepare.cpp contact.cpp many.cpp pools.cpp)
target_link_libraries(billow-bench PRIVATE billow_bench_support billow::c billow::io CLI11::CLI11)
set_source_files_properties(cloth_cpu.cpp PROPERTIES COMPILE_DEFINITIONS
  "BILLOW_PROGRAMS=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\";BILLOW_PEERS=\"${CMAKE_CURRENT_SOURCE_DIR}/peers\"")
# The plain baselines get the compiler's usual freedom.
set_source_files_properties(founding_cpu.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

add_executable(billow-soak EXCLUDE_FROM_ALL soak.cpp)
target_link_libraries(billow-soak PRIVATE billow_bench_support billow::io CLI11::CLI11)

if(BILLOW_WEBGPU)
  target_sources(billow-bench PRIVATE cloth_gpu.cpp founding_gpu.cpp literal.cpp render.cpp)
  target_link_libraries(billow-bench PRIVATE billow::render)
  billow_embed(billow-bench billow::bench literal_lattice.wgsl literal_particles.wgsl)
endif()
