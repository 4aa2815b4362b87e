# Finds the CUDA Toolkit's headers, NVRTC and CUPTI. Nothing of NVIDIA's is linked: the program opens the
# libraries at run time.
#
# FindCUDAToolkit is not used, because it rejects the layout of NVIDIA's PyPI packages.

find_program(LAUNCHSCOPE_PATH_NVCC nvcc NO_CACHE)
if(LAUNCHSCOPE_PATH_NVCC)
    file(REAL_PATH ${LAUNCHSCOPE_PATH_NVCC} nvcc)
    cmake_path(GET nvcc PARENT_PATH nvcc_directory)
    cmake_path(GET nvcc_directory PARENT_PATH nvcc_root)
endif()

# conda-forge has the headers only in the second.
set(cuda_include_suffixes include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
list(TRANSFORM cuda_include_suffixes APPEND /nvrtc.h OUTPUT_VARIABLE nvrtc_headers)
find_path(LAUNCHSCOPE_CUDA_ROOT NAMES ${nvrtc_headers}
    HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH ${PROJECT_SOURCE_DIR}/.cuda/nvidia/cu13 ${nvcc_root} ENV CONDA_PREFIX
          /usr/local/cuda
    NO_DEFAULT_PATH DOC "The CUDA 13 Toolkit's directory")
if(NOT LAUNCHSCOPE_CUDA_ROOT)
    message(FATAL_ERROR "No CUDA Toolkit found. Run ./dev build to fetch one, or set CUDAToolkit_ROOT.")
endif()

add_library(cuda_headers INTERFACE)
set(cuda_roots ${LAUNCHSCOPE_CUDA_ROOT} ${LAUNCHSCOPE_CUDA_ROOT}/extras/CUPTI)
foreach(library nvrtc cupti)
    find_path(LAUNCHSCOPE_${library}_INCLUDE_DIRECTORY ${library}.h
        HINTS ${cuda_roots} PATH_SUFFIXES ${cuda_include_suffixes} NO_DEFAULT_PATH REQUIRED)
    target_include_directories(cuda_headers SYSTEM INTERFACE ${LAUNCHSCOPE_${library}_INCLUDE_DIRECTORY})
    find_path(LAUNCHSCOPE_${library}_LIBRARY_DIRECTORY lib${library}.so.13
        HINTS ${cuda_roots} PATH_SUFFIXES targets/${CMAKE_SYSTEM_PROCESSOR}-linux/lib lib64 lib NO_DEFAULT_PATH REQUIRED)
    # Programs in the build tree find the library by their run path, which installing removes.
    add_link_options(LINKER:-rpath,${LAUNCHSCOPE_${library}_LIBRARY_DIRECTORY})
endforeach()
