# The library granary_page: the catalogue's page, as src/catalogue/page_files.hpp declares it.

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS web/*)
set(page_folder "${PROJECT_BINARY_DIR}/page")
add_custom_command(OUTPUT "${page_folder}/page_files.cpp"
  COMMAND node "${PROJECT_SOURCE_DIR}/scripts/build_page.ts" "${page_folder}"
  DEPENDS ${page_sources} scripts/build_page.ts scripts/node_tools.sh env/web.txt
  COMMENT "Bundling web/" VERBATIM)
add_library(granary_page STATIC "${page_folder}/page_files.cpp")
target_include_directories(granary_page PRIVATE "${PROJECT_SOURCE_DIR}/src")
