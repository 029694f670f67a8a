# billow_embed(TARGET NAMESPACE FILE...) builds text files into a target. Each becomes
# `extern const std::string_view NAME` in NAMESPACE, where NAME is the file's name without ending.
# If BILLOW_EMBED_FILTER names a Node script, the text is what that prints for the file.

if(CMAKE_SCRIPT_MODE_FILE)
  if(FILTER)
    execute_process(COMMAND node ${FILTER} ${INPUT} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  else()
    file(READ ${INPUT} text)
  endif()
  file(WRITE ${OUTPUT} "#include <string_view>
namespace ${NAMESPACE} {
extern const std::string_view ${NAME};
const std::string_view ${NAME} = R\"billow(${text})billow\";
}
")
  return()
endif()

function(billow_embed target namespace)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file STEM stem)
    string(MAKE_C_IDENTIFIER ${stem} name)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}/${name}.cpp)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${output} -DNAMESPACE=${namespace}
              -DNAME=${name} -DFILTER=${BILLOW_EMBED_FILTER} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${file} ${BILLOW_EMBED_FILTER} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endforeach()
endfunction()
