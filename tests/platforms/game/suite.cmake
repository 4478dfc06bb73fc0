include(support/lzo.cmake)
target_link_libraries(${suite} PRIVATE granary_tasks granary_sample)
add_dependencies(${suite} granary)
