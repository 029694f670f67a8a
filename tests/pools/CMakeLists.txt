billow_test(pools collision_test.cpp emission_test.cpp flight_test.cpp limits_test.cpp
  surfaces_test.cpp)
target_link_libraries(test-pools PRIVATE hwy::hwy)
