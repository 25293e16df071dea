# The page's template becomes a string in the program.
file(READ page.html berth_page_html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
file(CONFIGURE OUTPUT generated/page_html.inc CONTENT "R\"berth(@berth_page_html@)berth\"" @ONLY)

berth_library(report COLD USES berth_plan berth_simulate)
target_include_directories(berth_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
