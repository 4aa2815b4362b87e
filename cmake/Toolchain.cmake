# The compiler's version, its options, and how programs are linked.

# Clusters, where only the engine is built, often have no newer compiler than GCC 13.
if(LAUNCHSCOPE_ENGINE_ONLY)
    set(required_gcc_version 13)
else()
    set(required_gcc_version 16)
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS required_gcc_version)
    message(FATAL_ERROR
        "This build needs GCC ${required_gcc_version} or newer, but ${CMAKE_CXX_COMPILER} is "
        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to such a compiler, delete "
        "${PROJECT_BINARY_DIR}, and build again. See docs/install.md.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LAUNCHSCOPE_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Most of the time for one source file goes to library headers and their templates, so the files of a target
# are compiled as one translation unit.
option(CMAKE_UNITY_BUILD "Compile each target's sources as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The interpreter and the CPU references must round where the GPU does, so nothing is fused for them.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
                    -ffp-contract=off)

# The system's libstdc++ may be older than the compiler's. Qt and oneTBB load it all the same, so the static copy
# hides its symbols from it. libgcc stays shared, so that exceptions pass through those libraries with one unwinder.
add_link_options(-static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
# The system's libgcc_s lacks newer arithmetic functions, such as those for bfloat16 that std::format uses. They come
# from libgcc.a, which has no unwinder.
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a -l:libgcc.a")

# CMake pads the run path of a program that it installs with a colon, and the loader reads the empty entry as the
# current directory. CudaToolkit.cmake therefore sets the run path itself.
set(CMAKE_SKIP_RPATH ON)

# Sets the optimization level of `target` in Release builds.
function(set_optimization_level target level)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
endfunction()
