#pragma once

// Berkeley sockets under one set of names, on every system.

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace granary::test {

#ifdef _WIN32

inline constexpr int kNoSignal = 0;

inline int open_socket() {
  WSADATA ignored;
  WSAStartup(MAKEWORD(2, 2), &ignored);
  return static_cast<int>(socket(AF_INET, SOCK_STREAM, 0));
}

inline void close_socket(int socket) { closesocket(socket); }

inline bool has_input(int socket, int milliseconds) {
  WSAPOLLFD readable{.fd = static_cast<SOCKET>(socket), .events = POLLIN};
  return WSAPoll(&readable, 1, milliseconds) > 0;
}

#else

inline constexpr int kNoSignal = MSG_NOSIGNAL;

inline int open_socket() { return socket(AF_INET, SOCK_STREAM, 0); }

inline void close_socket(int socket) { close(socket); }

inline bool has_input(int socket, int milliseconds) {
  pollfd readable{.fd = socket, .events = POLLIN};
  return poll(&readable, 1, milliseconds) > 0;
}

#endif

}  // namespace granary::test
