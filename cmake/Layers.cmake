# Each layer is a directory and a static library. It may include only itself and the layers that it uses, directly
# or not. tools/check_layers.sh enforces that, from the list in layers.txt.

# Sets `variable` to the sources and headers under the given directories.
function(list_sources variable)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
    list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${sources} ${headers})
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Adds the subdirectory `name` of gpu, ui or app as a target such as gpu_data.
#   USES          layers that were added before, by their target names
#   LIBRARIES     other libraries, which its headers may include too
#   OPTIMIZATION  the level in Release builds. Level 3 takes long to compile, so only the layers with hot loops have it.
#   HEADERS_ONLY  other layers may include its headers, but its sources are compiled only for their warnings
function(add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "HEADERS_ONLY" "OPTIMIZATION" "USES;LIBRARIES")
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME group)
    set(target ${group}_${name})
    list_sources(sources ${name})
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    set_target_properties(${target} PROPERTIES HEADERS_ONLY ${arg_HEADERS_ONLY})
    foreach(used ${arg_USES})
        get_target_property(is_headers_only ${used} HEADERS_ONLY)
        if(NOT is_headers_only)
            target_link_libraries(${target} PUBLIC ${used})
        endif()
    endforeach()
    target_link_libraries(${target} PUBLIC ${arg_LIBRARIES})
    set_optimization_level(${target} ${arg_OPTIMIZATION})
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        # A precompiled header also restores its optimization level in functions with target_clones, which would
        # leave their loops scalar. So level 3 has its own.
        if(arg_OPTIMIZATION EQUAL 3)
            target_precompile_headers(${target} REUSE_FROM ${precompiled_headers}_level_3)
        else()
            target_precompile_headers(${target} REUSE_FROM ${precompiled_headers})
        endif()
        if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
            # -O2 implies these and -O1 does not, and GCC rejects a precompiled header whose target options differ.
            target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-munroll-only-small-loops -mvzeroupper>)
        endif()
    endif()
    # A static library needs nothing of its dependencies to be built, so all layers can compile at once.
    set_target_properties(${target} PROPERTIES OPTIMIZE_DEPENDENCIES ON)

    set(visible_layers ${group}/${name})
    foreach(used ${arg_USES})
        get_target_property(inherited ${used} VISIBLE_LAYERS)
        list(APPEND visible_layers ${inherited})
    endforeach()
    list(REMOVE_DUPLICATES visible_layers)
    set_target_properties(${target} PROPERTIES VISIBLE_LAYERS "${visible_layers}")
    list(JOIN visible_layers " " line)
    file(APPEND ${layer_list} "${line}\n")
endfunction()

# Precompiles the library HEADERS for the layers that are added after this.
function(add_precompiled_headers target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "OPTIMIZATION" "HEADERS;LIBRARIES")
    file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
    add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
    target_precompile_headers(${target} PRIVATE ${arg_HEADERS})
    set_optimization_level(${target} ${arg_OPTIMIZATION})
    set(precompiled_headers ${target} PARENT_SCOPE)
endfunction()

set(layer_list ${PROJECT_BINARY_DIR}/layers.txt)
file(REMOVE ${layer_list})
