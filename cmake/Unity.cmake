# Compiles each target's sources of one folder as one file, where a build is made once from cold.
# Most of a small file's time goes into templates that its neighbours instantiate too.

# Neighbours then share their anonymous namespace. If a name clashes, change it or list the file here.
set(billow_compiled_apart
  bench/choice.cpp
  bench/cloth_gpu.cpp
  bench/cloth_prepare.cpp
  bench/contact.cpp
  bench/pools.cpp
  bench/render.cpp
  src/shadergen/main.cpp # or its own .clang-tidy would not be found
  tests/cli/corpus_contact_test.cpp)

function(billow_unite folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    # Generated files have absolute paths, and Highway has a file include itself.
    list(FILTER sources EXCLUDE REGEX "^(/|\\$<|cpu/)")
    foreach(source IN LISTS sources)
      file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${folder}/${source})
      if(NOT path IN_LIST billow_compiled_apart)
        cmake_path(GET path PARENT_PATH parent)
        string(MAKE_C_IDENTIFIER ${parent} group)
        set_property(SOURCE ${folder}/${source} DIRECTORY ${folder} PROPERTY UNITY_GROUP ${group})
      endif()
    endforeach()
  endforeach()
  get_property(children DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    billow_unite(${child})
  endforeach()
endfunction()

if(BILLOW_UNITY)
  billow_unite(${PROJECT_SOURCE_DIR})
elseif(DEFINED ENV{CI} AND PROJECT_IS_TOP_LEVEL)
  # The libraries stay apart: the tests of the packages find those objects in the compiler's cache.
  get_property(folders DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTY SUBDIRECTORIES)
  list(FILTER folders INCLUDE REGEX "/(apps|bench|tests)$")
  foreach(folder IN LISTS folders)
    billow_unite(${folder})
  endforeach()
endif()
