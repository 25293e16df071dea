# The part of rapidyaml that turns text into events.
set(BERTH_RAPIDYAML "" CACHE PATH "Sources of rapidyaml 0.15, if they are not to be downloaded")
set(rapidyaml ${BERTH_RAPIDYAML})
if(NOT rapidyaml)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/install-rapidyaml COMMAND_ERROR_IS_FATAL ANY)
  set(rapidyaml ${PROJECT_SOURCE_DIR}/build/rapidyaml)
endif()

set(c4core ${rapidyaml}/ext/c4core/src)
add_library(rapidyaml STATIC ${rapidyaml}/src_extra/c4/yml/extra/event_handler_ints.cpp
            ${rapidyaml}/src/c4/yml/common.cpp ${rapidyaml}/src/c4/yml/tag.cpp
            ${c4core}/c4/error.cpp ${c4core}/c4/language.cpp ${c4core}/c4/utf.cpp)
target_include_directories(rapidyaml SYSTEM PUBLIC ${rapidyaml}/src ${rapidyaml}/src_extra ${c4core})
target_compile_definitions(rapidyaml PUBLIC RYML_USE_ASSERT=0)
target_compile_options(rapidyaml PRIVATE -w -fno-semantic-interposition)
install(FILES ${rapidyaml}/LICENSE.txt TYPE DOC RENAME LICENSE.rapidyaml)
