granary_layer(gpu USES base LINKS ${CMAKE_DL_LIBS})

# The version that users are told to get is the pinned one.
file(STRINGS "${PROJECT_SOURCE_DIR}/env/build.txt" pin REGEX "^wgpu-native==")
string(REGEX MATCH "[0-9.]+" version "${pin}")
set_source_files_properties(functions.cpp PROPERTIES COMPILE_DEFINITIONS "GRANARY_WGPU_VERSION=\"${version}\"")
