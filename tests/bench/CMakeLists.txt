find_package(benchmark REQUIRED)

list_sources(bench_sources .)
add_executable(launchscope_bench EXCLUDE_FROM_ALL ${bench_sources})
target_link_libraries(launchscope_bench PRIVATE app_cli cuda_headers benchmark::benchmark)
target_include_directories(launchscope_bench PRIVATE ..)

# The peers are a plain CUDA program, which shares nothing with launchscope but the teaching kernel.
set(peers ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/launchscope_peers)
add_custom_command(OUTPUT ${peers}
    COMMAND ${LAUNCHSCOPE_CUDA_ROOT}/bin/nvcc -O2 -std=c++17 -gencode=arch=compute_75,code=compute_75
            -gencode=arch=compute_90,code=[sm_90,compute_90] -I${PROJECT_SOURCE_DIR}/resources
            -L${LAUNCHSCOPE_nvrtc_LIBRARY_DIRECTORY} ${CMAKE_CURRENT_SOURCE_DIR}/peers.cu -o ${peers}
    DEPENDS peers.cu ${PROJECT_SOURCE_DIR}/resources/kernels/add.cu
    COMMENT "Compiling the benchmarks' peers" VERBATIM)
add_custom_target(benchmarks DEPENDS ${peers})
add_dependencies(benchmarks launchscope_bench launchscope)
