# The Python package. The build leaves one that can be imported in this folder of the build tree,
# and the component "python" installs one that needs nothing else.
option(BILLOW_PYTHON "Build the Python package, which needs billow::io and billow::render" OFF)
if(NOT BILLOW_PYTHON)
  return()
endif()

find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/billow)
nanobind_add_module(billow_python STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN billow
  native/batch.cpp
  native/definitions.cpp
  native/files.cpp
  native/module.cpp
  native/session.cpp
  native/world.cpp)
set_target_properties(billow_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(billow_python PRIVATE billow::pictures)
if(LINUX)
  # NumPy has by then loaded the system's libstdc++, which may be older than the compiler's.
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
  target_link_options(billow_python PRIVATE
    -static-libstdc++ LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()

set(generated ${package}/_core.pyi ${package}/definitions.py)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/scripts/typegen.py ${package}
  DEPENDS billow_python scripts/typegen.py
  VERBATIM)
add_custom_target(billow-python ALL DEPENDS ${generated})

# Links, so that an edit needs no build. The folder is watched for new files.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS billow)
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/billow billow/*)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/billow/${source} ${package}/${source} SYMBOLIC)
endforeach()

set(component COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS billow_python LIBRARY DESTINATION billow ${component})
install(FILES ${generated} DESTINATION billow ${component})
install(DIRECTORY billow DESTINATION . ${component} PATTERN __pycache__ EXCLUDE)
if(LINUX)
  cmake_path(GET Python_EXECUTABLE PARENT_PATH python_programs)
  find_program(BILLOW_PATCHELF patchelf HINTS ${python_programs} REQUIRED)
  install(CODE "
    set(built \"$<TARGET_FILE:billow_python>\")
    set(patchelf \"${BILLOW_PATCHELF}\")
    set(nanobind \"${nanobind_CONFIG}\")
    set(nm \"${CMAKE_NM}\")
    set(strip \"${CMAKE_STRIP}\")
    include(\"${CMAKE_CURRENT_SOURCE_DIR}/scripts/bundle.cmake\")" ${component})
endif()
