include(support/lzo.cmake)
target_link_libraries(${suite} PRIVATE granary_sample)
