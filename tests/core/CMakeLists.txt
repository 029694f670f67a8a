billow_test(core cpu_test.cpp crowds_test.cpp lattice_test.cpp particles_test.cpp shapes_test.cpp
  world_test.cpp)
target_link_libraries(test-core PRIVATE hwy::hwy)

# Sanitizers have their own operator new.
if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)
  billow_test(allocation allocation_test.cpp)
endif()

if(BILLOW_WEBGPU)
  billow_test(gpu gpu_test.cpp)
endif()
