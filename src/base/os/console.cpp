#include "base/os/console.hpp"

#include <algorithm>
#include <cstdio>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

#include "base/disk.hpp"
#include "base/os/system.hpp"
#include "base/os/windows.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"

namespace granary::os {
namespace {

std::FILE* file_of(Stream stream) { return stream == Stream::Output ? stdout : stderr; }

void print_bytes(Stream stream, std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), file_of(stream));
  std::fflush(file_of(stream));
}

}  // namespace

std::vector<std::string> split_command_line(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  bool in_quotes = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (!in_quotes && (line[i] == ' ' || line[i] == '\t')) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (in_quotes && line.substr(i).starts_with("\"\"")) {
      words.back() += line[++i];
    } else if (line[i] == '"') {
      in_quotes = !in_quotes;
    } else {
      words.back() += line[i] == '\\' ? '/' : line[i];
    }
  }
  return words;
}

bool has_lost_output() { return std::ferror(stdout) != 0; }

#ifdef _WIN32

namespace {

// Null if the stream leads to a file or a pipe.
HANDLE console_of(Stream stream) {
  HANDLE handle = GetStdHandle(stream == Stream::Output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) ? handle : nullptr;
}

std::string lower_case(std::string_view text) {
  std::wstring wide = widen(text);
  CharLowerBuffW(wide.data(), wide.size());
  return narrow(wide);
}

// Each part of `rest` is matched in turn, below `folder`, which is empty or ends in a slash or a drive's colon.
void add_matches(const std::string& folder, std::string_view rest, std::vector<std::string>& matches) {
  const size_t wildcard = rest.find_first_of("*?");
  if (wildcard == std::string_view::npos) {
    std::string path = folder + std::string(rest);
    if (real_disk().status(path).kind != FileKind::Absent) matches.push_back(std::move(path));
    return;
  }
  const size_t start = rest.find_last_of("/:", wildcard) + 1;
  const size_t end = std::min(rest.find('/', wildcard), rest.size());
  const std::string above = folder + std::string(rest.substr(0, start));
  const std::string pattern = lower_case(rest.substr(start, end - start));
  for_each_entry(above + ".", [&](const WIN32_FIND_DATAW& entry) {
    const std::string name = narrow(entry.cFileName);
    const bool is_hidden = name.starts_with('.') && !pattern.starts_with('.');
    if (!is_hidden && matches_glob(pattern, lower_case(name))) add_matches(above + name, rest.substr(end), matches);
  });
}

}  // namespace

std::vector<std::string> arguments(int /*argc*/, char** /*argv*/) {
  std::vector<std::string> words = split_command_line(narrow(GetCommandLineW()));
  if (!words.empty()) words.erase(words.begin());
  return words;
}

std::vector<std::string> expand_wildcards(const std::string& argument) {
  const std::string pattern = plain_path(argument);
  std::vector<std::string> matches;
  if (pattern.find_first_of("*?") != std::string::npos) add_matches("", pattern, matches);
  if (matches.empty()) return {argument};
  std::ranges::sort(matches);
  return matches;
}

TerminalAbilities terminal_abilities() {
  HANDLE console = console_of(Stream::Errors);
  DWORD mode = 0;
  if (console == nullptr || !GetConsoleMode(console, &mode)) return {};
  // Consoles before Windows 10 refuse this.
  const bool colours =
      variable("NO_COLOR").empty() && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  return {.redraws = true, .colours = colours};
}

// The console's code page is left alone: a program that is killed could not set it back.
void print(Stream stream, std::string_view text) {
  HANDLE console = console_of(stream);
  if (console == nullptr) {
    _setmode(_fileno(file_of(stream)), _O_BINARY);
    print_bytes(stream, text);
    return;
  }
  const std::wstring wide = widen(text);
  DWORD written = 0;
  for (size_t done = 0; done < wide.size(); done += written) {
    if (!WriteConsoleW(console, &wide[done], wide.size() - done, &written, nullptr) || written == 0) return;
  }
}

#else

std::vector<std::string> arguments(int argc, char** argv) { return {argv + std::min(argc, 1), argv + argc}; }

std::vector<std::string> expand_wildcards(const std::string& argument) { return {argument}; }

TerminalAbilities terminal_abilities() {
  const bool redraws = isatty(STDERR_FILENO) != 0 && variable("TERM") != "dumb";
  return {.redraws = redraws, .colours = redraws && variable("NO_COLOR").empty()};
}

void print(Stream stream, std::string_view text) { print_bytes(stream, text); }

#endif

}  // namespace granary::os
