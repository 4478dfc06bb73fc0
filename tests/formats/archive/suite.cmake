target_link_libraries(${suite} PRIVATE zstd)
