#pragma once

// What the program asks of the system that it runs on, other than files.

#include <string>
#include <vector>

namespace granary::os {

// An environment variable; empty if it is not set.
std::string variable(const char* name);

// How many cores this process may use, which in a container or a cluster's job is fewer than the machine has.
int core_count();

// Whether the name of a file that is to be made may hold that byte.
bool allows_in_names(char byte);

// Lets only its owner read the file, where the disk has such permissions. On Windows it keeps those of its folder.
void make_private(const std::string& path);

// The user's home and the folders for temporary files, as to_text gives them. Some may not exist.
std::vector<std::string> common_folders();

// The system's file of trusted certificates; empty if it keeps them in another way.
std::string certificate_file();

}  // namespace granary::os
