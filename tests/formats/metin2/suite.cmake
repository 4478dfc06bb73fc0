include(support/lzo.cmake)
