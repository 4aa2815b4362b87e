sources_under(app_sources cli desktop files lesson remote)
add_library(launchscope_app STATIC ${app_sources})
set_target_properties(launchscope_app PROPERTIES AUTOMOC ON)
target_include_directories(launchscope_app PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# Only the reader of numbers is hot, and the option and JSON libraries take long to optimise.
set_optimization_level(launchscope_app 1)
set_property(SOURCE files/number_dialect.cpp files/number_reader.cpp files/row_reader.cpp files/text_encoding.cpp
             PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
target_link_libraries(launchscope_app PUBLIC launchscope_ui launchscope_engine
                      PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

file(GLOB lesson_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/lessons/*.lesson)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lesson_files})
foreach(lesson_file ${lesson_files})
    file(READ ${lesson_file} text)
    string(REGEX REPLACE ".*/[0-9]+-(.+)[.]lesson" "\\1" name ${lesson_file})
    string(APPEND lessons "{\"${name}\", R\"lesson(${text})lesson\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/lessons.inc CONTENT "@lessons@" @ONLY)
target_include_directories(launchscope_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)

add_executable(launchscope main.cpp)
target_link_libraries(launchscope PRIVATE launchscope_app)
add_executable(record_lessons EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/record_lessons.cpp)
target_link_libraries(record_lessons PRIVATE launchscope_app)
add_dependencies(launchscope_app launchscope-engine)
qt_add_resources(launchscope icon PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources/desktop
                 FILES ${PROJECT_SOURCE_DIR}/resources/desktop/launchscope.svg)
