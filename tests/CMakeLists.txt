find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC gpu_compiler GTest::gmock)
set_optimization_level(test_main 0)

# One test program for the directory `layer`, linked to the given libraries.
function(add_layer_tests layer)
    list_sources(sources ${layer})
    add_executable(${layer}_tests ${sources})
    target_include_directories(${layer}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${layer}_tests PRIVATE ${ARGN} test_main)
    set_optimization_level(${layer}_tests 0)
    gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endfunction()

add_layer_tests(gpu gpu_remote cuda_headers)
target_compile_definitions(gpu_tests PRIVATE LAUNCHSCOPE_PTXAS="${LAUNCHSCOPE_CUDA_ROOT}/bin/ptxas"
                           LAUNCHSCOPE_TEST_PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs")

# Vectorized functions are compiled once for each x86-64 level. The tests above run the highest that the CPU has,
# and these run the lower ones.
target_link_options(gpu_tests PRIVATE LINKER:--wrap=__cpu_indicator_init)
foreach(level 1 3)
    add_test(NAME VectorLevel.${level}
             COMMAND gpu_tests --gtest_filter=Vector*:*Interpreter*:Course.*:Engine.*:Access*:TraceProperty.*)
    set_tests_properties(VectorLevel.${level} PROPERTIES ENVIRONMENT LAUNCHSCOPE_X86_LEVEL=${level} TIMEOUT 900)
endforeach()
add_test(NAME Build.NoRunPathHasAnEmptyEntry
         COMMAND sh -c [=[readelf --dynamic "$@" | grep PATH | grep -cvE '\[:|::|:]' | grep -x 2]=] sh
                 $<TARGET_FILE:launchscope> $<TARGET_FILE:launchscope-engine>)

add_layer_tests(ui ui_window Qt6::Test)
add_layer_tests(app app_cli Qt6::Test)
target_compile_definitions(app_tests PRIVATE LAUNCHSCOPE_SOURCE="${PROJECT_SOURCE_DIR}")

# The loader and operator new are wrapped, so that a fake driver is found and allocations can fail.
add_layer_tests(failure gpu_remote cuda_headers)
target_link_options(failure_tests PRIVATE LINKER:--wrap=dlopen,--wrap=dlsym,--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t)
target_compile_definitions(failure_tests PRIVATE LAUNCHSCOPE_PROGRAM="$<TARGET_FILE:launchscope>")
add_dependencies(failure_tests launchscope)
add_dependencies(app_tests launchscope-engine)

add_test(NAME Layers.TheSourcesRespectThem COMMAND tools/check_layers.sh ${layer_list} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME Layers.ViolationsFailTheCheck COMMAND tests/check_layers_test.sh ${layer_list} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_subdirectory(bench)
