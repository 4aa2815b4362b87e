cmake_minimum_required(VERSION 4.4)
project(launchscope VERSION 0.3.0 DESCRIPTION "Shows what a CUDA launch really did" LANGUAGES CXX)

option(LAUNCHSCOPE_WERROR "Treat compiler warnings as errors" OFF)
option(LAUNCHSCOPE_ENGINE_ONLY "Build only launchscope-engine, which needs no Qt" OFF)
option(LAUNCHSCOPE_MOC "Compile the output of moc, which only the lint does without" ON)
option(LAUNCHSCOPE_TESTS "Build the tests and benchmarks" ON)

include(cmake/Toolchain.cmake)
include(cmake/CudaToolkit.cmake)
include(cmake/Layers.cmake)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(zstd REQUIRED)

set(standard_headers <algorithm> <chrono> <filesystem> <format> <fstream> <functional> <map> <memory> <mutex>
                     <optional> <ranges> <set> <stop_token> <thread> <variant> <vector>)
add_precompiled_headers(standard_pch_level_3 OPTIMIZATION 3 HEADERS ${standard_headers})
add_precompiled_headers(standard_pch OPTIMIZATION 2 HEADERS ${standard_headers})
add_subdirectory(gpu)
if(LAUNCHSCOPE_ENGINE_ONLY)
    return()
endif()

find_package(CLI11 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
add_precompiled_headers(qt_pch OPTIMIZATION 2
                        HEADERS ${standard_headers} <QApplication> <QComboBox> <QPainter> <QRegularExpression>
                        LIBRARIES Qt6::Widgets)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/Package.cmake)
if(LAUNCHSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
