find_package(nlohmann_json CONFIG REQUIRED)

billow_test(io
  atomic_file_test.cpp
  bake_test.cpp
  character_scene_test.cpp
  cloth_scene_test.cpp
  gltf_rig_test.cpp
  gltf_test.cpp
  npy_test.cpp
  obj_test.cpp
  parameter_page_test.cpp
  particle_scene_test.cpp
  ply_test.cpp
  scene_test.cpp
  scene_writer_test.cpp)
target_link_libraries(test-io PRIVATE billow::io nlohmann_json::nlohmann_json)
billow_unite_test(io)
