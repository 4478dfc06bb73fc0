target_compile_definitions(${suite} PRIVATE GRANARY_GRAPHICS=$<BOOL:${GRANARY_GRAPHICS}>)
