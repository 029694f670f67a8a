# The shared libraries, made of the static ones' objects, and what is installed.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(headers ${PROJECT_SOURCE_DIR}/include/billow)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/billow)
set(link_flags "")

# billow_shared(FILE PARTS part... HEADERS header...) makes libFILE.so of the static
# libraries billow::PART that this build has. Those stay the names of the installed targets.
function(billow_shared file)
  cmake_parse_arguments(arg "" "" "PARTS;HEADERS" ${ARGN})
  list(POP_FRONT arg_PARTS first)
  set(target ${file}_shared)
  add_library(${target} SHARED)
  foreach(part ${first} ${arg_PARTS})
    if(NOT TARGET billow_${part})
      continue()
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:billow_${part}>)
    get_target_property(libraries billow_${part} LINK_LIBRARIES)
    list(FILTER libraries EXCLUDE REGEX "^billow")
    target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:${libraries}>")
    if(NOT part STREQUAL first)
      add_library(billow_${part}_shared INTERFACE)
      target_link_libraries(billow_${part}_shared INTERFACE ${target})
      set_target_properties(billow_${part}_shared PROPERTIES EXPORT_NAME ${part})
      install(TARGETS billow_${part}_shared EXPORT billow)
    endif()
  endforeach()

  set(exports ${PROJECT_BINARY_DIR}/${file}.exports)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Exports.cmake)
  add_custom_command(OUTPUT ${exports}
    COMMAND ${CMAKE_COMMAND} "-DHEADERS=${arg_HEADERS}" -DOUTPUT=${exports} -P ${script}
    DEPENDS ${arg_HEADERS} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${exports})
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    # oneTBB's threads outlive the last world, so dlclose() must leave their code in place.
    target_link_options(${target} PRIVATE
      -Wl,--version-script=${exports} -Wl,--no-undefined -Wl,--as-needed -Wl,-z,nodelete)
  endif()
  target_include_directories(${target} INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${file}
    EXPORT_NAME ${first}
    LINKER_LANGUAGE CXX
    LINK_DEPENDS ${exports}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    INSTALL_RPATH $ORIGIN
    VERSION ${PROJECT_VERSION}
    # Definitions are plain structs, so a release that adds a parameter changes the binary interface.
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  install(TARGETS ${target} EXPORT billow)
  set(link_flags "-l${file} ${link_flags}" PARENT_SCOPE)
endfunction()

file(GLOB core_headers ${headers}/*.hpp)
file(GLOB io_headers ${headers}/io/*.hpp)
# The folders are watched, because a glob's own CONFIGURE_DEPENDS prints a line on every build.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers} ${headers}/io)

# The renderer shares the core's private headers, and needs no other library.
billow_shared(billow_core PARTS core render
  HEADERS ${core_headers} ${headers}/render/renderer.hpp ${headers}/render/viewpoint.hpp)
target_compile_features(billow_core_shared INTERFACE cxx_std_20)
billow_shared(billow PARTS c HEADERS ${headers}/billow.h)
target_link_libraries(billow_shared PRIVATE billow_core_shared)
if(TARGET billow_io)
  billow_shared(billow_io PARTS io pictures
    HEADERS ${io_headers} ${headers}/render/formats.hpp ${headers}/render/sinks.hpp)
  target_link_libraries(billow_io_shared PUBLIC billow_core_shared)
  target_link_libraries(billow_shared PRIVATE billow_io_shared)
endif()

add_custom_target(billow-installable DEPENDS billow_shared)
foreach(program billow billow-view)
  if(TARGET ${program})
    install(TARGETS ${program})
    add_dependencies(billow-installable ${program})
  endif()
endforeach()

install(DIRECTORY ${headers} TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(EXPORT billow NAMESPACE billow:: FILE billowTargets.cmake DESTINATION ${package_folder})
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/billowConfig.cmake.in billowConfig.cmake
  INSTALL_DESTINATION ${package_folder}
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(billowConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/billowConfig.cmake ${PROJECT_BINARY_DIR}/billowConfigVersion.cmake
  ${CMAKE_CURRENT_LIST_DIR}/FindWgpuNative.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/billow.pc.in billow.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/billow.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
