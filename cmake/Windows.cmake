# The toolchain file of the Windows program, which is built on Linux. scripts/windows.sh sets the variables it reads.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER "$ENV{GRANARY_MINGW}/bin/x86_64-w64-mingw32-gcc")
set(CMAKE_CXX_COMPILER "$ENV{GRANARY_MINGW}/bin/x86_64-w64-mingw32-g++")
set(CMAKE_RC_COMPILER "$ENV{GRANARY_MINGW}/bin/x86_64-w64-mingw32-windres")
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# GCC's own libraries are linked in. Each thread gets the 8 MiB of stack that it has on Linux.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -Wl,--stack,8388608,--no-insert-timestamp")
set(CMAKE_CXX_FLAGS_INIT "-Wa,-mbig-obj")
