sources_under(ui_sources .)
add_library(launchscope_ui STATIC ${ui_sources})
set_target_properties(launchscope_ui PROPERTIES AUTOMOC ON)
target_include_directories(launchscope_ui PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(launchscope_ui PUBLIC launchscope_core Qt6::Widgets
                      PRIVATE QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(launchscope_ui PRIVATE QCUSTOMPLOT_USE_LIBRARY)
set_optimization_level(launchscope_ui 2)
