# It tries every part of a town at 100,000 points.
set_source_files_properties(kinds/map/brute_force.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON
                                                                 SKIP_UNITY_BUILD_INCLUSION ON)
