#pragma once

// Cooking a project once or for as long as it is edited, and asking about a cook.

#include "cook/why.hpp"
#include "tasks/project.hpp"

namespace granary::tasks {

struct CookRequest {
  ProjectOptions project;
  cook::CookOptions options;
  // A shared cache: a folder, or an http or https URL; empty for none. A server is reached with the variables
  // GRANARY_CACHE_TOKEN, GRANARY_CACHE_USER, GRANARY_CACHE_PASSWORD and SSL_CERT_FILE.
  std::string cache;
};

struct CookResult {
  Result<cook::CookReport> report;  // An error means that the cook as a whole could not go on.
  // All but that error, those of the client's packs too. Each is here once, though several platforms may have met it.
  Diagnostics diagnostics;
  double seconds = 0;
};

CookResult cook_project(CookRequest request, std::span<const cook::Platform> known = platforms::all());

// Cooks, and again after every change until `request.options.stop`, which must be given, is set. Fails only if the
// project cannot be opened at the start.
Result<> watch_project(CookRequest request, const std::function<void(const CookResult&)>& cooked,
                       std::span<const cook::Platform> known = platforms::all());

struct PlatformExplanation {
  std::string platform;
  cook::Explanation why;
};

// For each platform that `lists` name, or if they are empty for each that has cooked the package.
Result<std::vector<PlatformExplanation>> explain_package(const std::string& output, std::string_view package,
                                                         std::span<const std::string> lists,
                                                         std::span<const cook::Platform> known = platforms::all());

}  // namespace granary::tasks
