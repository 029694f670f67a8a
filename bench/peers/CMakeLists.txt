# Each peer is a program of its own, so that billow-bench builds and runs without them.
add_executable(billow-judge EXCLUDE_FROM_ALL judge.cpp)
target_link_libraries(billow-judge PRIVATE billow_bench_support)

find_package(Bullet CONFIG QUIET)
if(Bullet_FOUND)
  add_executable(billow-bullet EXCLUDE_FROM_ALL bullet.cpp)
  target_include_directories(billow-bullet SYSTEM PRIVATE ${BULLET_ROOT_DIR}/${BULLET_INCLUDE_DIR})
  target_link_directories(billow-bullet PRIVATE ${BULLET_ROOT_DIR}/${BULLET_LIBRARY_DIRS})
  target_link_libraries(billow-bullet PRIVATE billow_bench_support
    BulletSoftBody BulletDynamics BulletCollision LinearMath)
endif()
