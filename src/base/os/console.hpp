#pragma once

// The program's arguments, and what it prints. All text is UTF-8.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace granary::os {

// Without the program's own name. On Windows they come from the UTF-16 command line, by split_command_line.
std::vector<std::string> arguments(int argc, char** argv);

// Splits a Windows command line at spaces outside double quotes. Inside them, "" stands for one. Each `\` becomes `/`
// and escapes nothing, so that "C:\my client\" is a folder, as it looks.
std::vector<std::string> split_command_line(std::string_view line);

// The paths that an argument with `*` or `?` stands for, sorted; or the argument itself, if there is none. Only
// Windows leaves this to the program: elsewhere the shell has done it, and nothing changes.
std::vector<std::string> expand_wildcards(const std::string& argument);

// What standard error can show.
struct TerminalAbilities {
  bool redraws = false;  // A line can be written over.
  bool colours = false;
};

TerminalAbilities terminal_abilities();

enum class Stream : uint8_t { Output, Errors };

// Unbuffered. A file or a pipe gets these very bytes, and a Windows console the right letters in any code page.
void print(Stream stream, std::string_view text);
// Whether anything could not be written to standard output.
bool has_lost_output();

}  // namespace granary::os
