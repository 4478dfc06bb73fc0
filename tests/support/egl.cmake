# Links ${suite} to Mesa's EGL and to the library ${gl_api}, from the tools. Both environments hold a libEGL, and CMake
# warns about a library that it is given by path, so the linker gets them directly.
foreach(name EGL ${gl_api})
  target_link_libraries(${suite} PRIVATE "-Wl,${GRANARY_TOOLS}/lib/lib${name}.so")
endforeach()
target_include_directories(${suite} SYSTEM PRIVATE "${GRANARY_TOOLS}/include")
