granary_layer(platforms USES kinds)
granary_write_list(platforms PLATFORM */platform.cpp)
