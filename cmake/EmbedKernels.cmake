add_executable(embed_kernel ${PROJECT_SOURCE_DIR}/tools/embed_kernel.cpp)
target_link_libraries(embed_kernel PRIVATE gpu_compiler)
set_optimization_level(embed_kernel 0)

set(embedded_directory ${CMAKE_CURRENT_BINARY_DIR}/embedded)
set(embedded_files)

# Compiles each of SOURCES to PTX with the NVRTC OPTIONS, and adds the result to `embedded_files`.
function(embed_kernels)
    cmake_parse_arguments(arg "" "" "SOURCES;HEADERS;OPTIONS" ${ARGN})
    foreach(source ${arg_SOURCES})
        cmake_path(GET source STEM name)
        add_custom_command(OUTPUT ${embedded_directory}/${name}.inc
            COMMAND embed_kernel ${source} ${embedded_directory}/${name}.inc ${arg_OPTIONS}
            DEPENDS ${source} ${arg_HEADERS} ${PROJECT_SOURCE_DIR}/tools/embed_kernel.cpp compiler/nvrtc.cpp
            COMMENT "Compiling ${name}.cu to PTX" VERBATIM)
        list(APPEND embedded_files ${embedded_directory}/${name}.inc)
    endforeach()
    set(embedded_files ${embedded_files} PARENT_SCOPE)
endfunction()

# Makes a library that defines getEmbeddedKernels() over `embedded_files`.
function(add_embedded_kernels_library target)
    list(TRANSFORM embedded_files REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE includes)
    list(JOIN includes "" includes)
    file(CONFIGURE OUTPUT ${embedded_directory}/kernels.cpp @ONLY CONTENT [[
#include "compiler/embedded_kernel.h"
const std::vector<launchscope::EmbeddedKernel>& launchscope::getEmbeddedKernels() {
    static const std::vector<EmbeddedKernel> kernels{
@includes@    };
    return kernels;
}
]])
    add_library(${target} STATIC ${embedded_directory}/kernels.cpp ${embedded_files})
    target_link_libraries(${target} PRIVATE gpu_compiler)
    target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()
