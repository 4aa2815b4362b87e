# The value types that every layer shares.
sources_under(core_sources core)
add_library(launchscope_core STATIC ${core_sources})
target_include_directories(launchscope_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(launchscope_core PRIVATE cuda_headers)
set_property(SOURCE core/version.cpp PROPERTY COMPILE_DEFINITIONS LAUNCHSCOPE_VERSION="${PROJECT_VERSION}")

# Apart from the engine, because the build itself compiles the built-in kernels with it.
sources_under(compile_sources compile)
add_library(launchscope_compile STATIC ${compile_sources})
target_link_libraries(launchscope_compile PUBLIC launchscope_core PRIVATE cuda_headers ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
file(GLOB_RECURSE teaching_kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/kernels/*.cu)
embed_kernels(SOURCES ${teaching_kernels})
file(GLOB device_code CONFIGURE_DEPENDS cuda/device/*.cu)
file(GLOB device_headers CONFIGURE_DEPENDS cuda/device/*.h job/address_map.h)
# Relocatable, so that the recorder's functions are kept although no kernel of its own calls them.
embed_kernels(SOURCES ${device_code} HEADERS ${device_headers}
              OPTIONS -I${CMAKE_CURRENT_SOURCE_DIR} --relocatable-device-code=true)
add_embedded_kernels_library(launchscope_embedded)

sources_under(engine_sources analysis cuda engine interpreter job model ptx record remote source workloads)
add_library(launchscope_engine STATIC ${engine_sources})
target_link_libraries(launchscope_engine PUBLIC launchscope_compile PRIVATE launchscope_embedded cuda_headers TBB::tbb)

set(profile ${PROJECT_SOURCE_DIR}/resources/profiles/h100.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profile})
file(READ ${profile} profile_text)
file(CONFIGURE OUTPUT shipped_profile.h @ONLY CONTENT "constexpr char kShippedProfile[] = R\"text(@profile_text@)text\";\n")
target_include_directories(launchscope_engine SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(launchscope_engine PRIVATE nlohmann_json::nlohmann_json zstd::libzstd_shared)

file(GLOB recordings CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/recordings/*.lscope)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recordings})
foreach(recording ${recordings})
    file(READ ${recording} digits HEX)
    string(REGEX REPLACE "(..)" [[\\x\1]] bytes ${digits})
    string(APPEND recording_texts "\"${bytes}\"sv,\n")
endforeach()
file(CONFIGURE OUTPUT shipped_recordings.inc CONTENT "@recording_texts@" @ONLY)

add_executable(launchscope-engine engine_main.cpp)
target_link_libraries(launchscope-engine PRIVATE launchscope_engine)
