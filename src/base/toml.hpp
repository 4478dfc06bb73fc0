#pragma once

// toml++ is all inline, so two files that configure it differently make a broken program. Include it through here.

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>
