# An engine that was compiled against the released headers, and a list of what each version of the headers declares.
add_executable(released_engine EXCLUDE_FROM_ALL cli/release/engine.c)
add_executable(released_interface EXCLUDE_FROM_ALL cli/release/interface.c)
add_executable(current_interface EXCLUDE_FROM_ALL cli/release/interface.c)
target_compile_definitions(released_interface PRIVATE RELEASED_HEADERS)
foreach(program released_engine released_interface current_interface)
  target_link_libraries(${program} PRIVATE granary_runtime)
  add_dependencies(${suite} ${program})
endforeach()

set_property(SOURCE cli/release/commands_test.cpp PROPERTY COMPILE_DEFINITIONS HAS_GRAPHICS=$<BOOL:${GRANARY_GRAPHICS}>)
