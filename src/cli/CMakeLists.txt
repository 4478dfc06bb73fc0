find_package(CLI11 REQUIRED)
set(uses tasks sample)
set(left_out "/main\\.cpp$")
if(GRANARY_GRAPHICS)
  list(APPEND uses viewer)
else()
  string(APPEND left_out "|/(draw_options|commands/render|commands/view)\\.")
endif()
granary_layer(cli USES ${uses} LINKS CLI11::CLI11 EXCLUDE "${left_out}")
if(NOT MSVC)
  # CLI11 compiles slowly.
  set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()

# commands/NAME.cpp defines add_NAME_command. The list of them is written here, so a new command is one new file.
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
list(FILTER commands EXCLUDE REGEX "${left_out}")
list(TRANSFORM commands REPLACE ".*/(.*)\\.cpp" "COMMAND(\\1)")
list(JOIN commands " " commands)
file(CONFIGURE OUTPUT program_facts.hpp CONTENT
  "#define GRANARY_VERSION \"${PROJECT_VERSION}\"\n#define GRANARY_COMMANDS(COMMAND) ${commands}\n")

add_executable(granary main.cpp)
target_include_directories(granary PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(granary PRIVATE granary_cli)
set_target_properties(granary PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
