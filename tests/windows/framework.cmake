# GoogleTest for the suites that run under Wine. conda-forge's is for Visual C++, so Debian's source is built.
set(googletest /usr/src/googletest)
if(NOT EXISTS ${googletest}) # `./dev package` needs no tests, and `./dev test` has said what to install.
  set(framework "")
  return()
endif()
add_library(googletest STATIC EXCLUDE_FROM_ALL ${googletest}/googletest/src/gtest-all.cc
                                               ${googletest}/googlemock/src/gmock-all.cc)
target_include_directories(googletest SYSTEM PUBLIC ${googletest}/googletest/include ${googletest}/googlemock/include
                                             PRIVATE ${googletest}/googletest ${googletest}/googlemock)
target_compile_options(googletest PRIVATE -w)
set(framework googletest ws2_32)
