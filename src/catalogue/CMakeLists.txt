find_path(httplib_INCLUDE httplib.h REQUIRED)
set(links granary_page $<$<PLATFORM_ID:Windows>:ws2_32>)
if(GRANARY_GRAPHICS)
  granary_layer(catalogue USES tasks pictures LINKS ${links} EXCLUDE "/no_studio\\.cpp$")
else()
  granary_layer(catalogue USES tasks LINKS ${links} EXCLUDE "/studio\\.cpp$")
endif()
target_include_directories(granary_catalogue SYSTEM PRIVATE "${httplib_INCLUDE}")
set_source_files_properties(publish.cpp PROPERTIES COMPILE_DEFINITIONS "GRANARY_RELEASE=\"${PROJECT_VERSION}\""
                            SKIP_UNITY_BUILD_INCLUSION ON)
# cpp-httplib compiles slowly, and brings the system's socket headers with it.
set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON
                            SKIP_UNITY_BUILD_INCLUSION ON)
if(WIN32)
  set_source_files_properties(server.cpp PROPERTIES COMPILE_DEFINITIONS _WIN32_WINNT=0x0A00) # Windows 10.
endif()
