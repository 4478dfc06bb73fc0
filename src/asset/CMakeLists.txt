granary_layer(asset USES base)

# Each of these compiles the same headers for its own instruction set, so they cannot be joined.
set(etc2_paths blocks/etc2_encoder/paths.cpp blocks/etc2_encoder/avx2.cpp)
set_source_files_properties(${etc2_paths} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Unrolled, their short loops keep vectors in registers, which gains a tenth.
  set_property(SOURCE ${etc2_paths} APPEND PROPERTY COMPILE_OPTIONS -fpeel-loops)
endif()
if(MINGW)
  # GCC for Windows aligns the stack to 16 bytes, yet stores 32-byte vectors there as if they were aligned.
  set_property(SOURCE blocks/etc2_encoder/avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
endif()
