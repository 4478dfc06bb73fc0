target_link_libraries(${suite} PRIVATE granary_formats)
add_dependencies(${suite} granary)
