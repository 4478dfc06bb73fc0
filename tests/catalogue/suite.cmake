target_link_libraries(${suite} PRIVATE granary_sample)
target_compile_definitions(${suite} PRIVATE GRANARY_GRAPHICS=$<BOOL:${GRANARY_GRAPHICS}>)
add_dependencies(${suite} granary)
