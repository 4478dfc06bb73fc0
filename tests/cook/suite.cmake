target_link_libraries(${suite} PRIVATE granary_platforms) # for the archive writer
# The model test spends most of its time in these two.
set_source_files_properties(cook/fake_disk.cpp cook/toy_recipes.cpp
  PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
