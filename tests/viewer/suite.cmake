target_link_libraries(${suite} PRIVATE granary_sample imgui)
