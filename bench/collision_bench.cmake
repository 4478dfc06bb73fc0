# The brute-force search is the one that the tests check the runtime with.
target_sources(${target} PRIVATE ../tests/kinds/map/brute_force.cpp)
target_include_directories(${target} PRIVATE ../tests/kinds/map)
