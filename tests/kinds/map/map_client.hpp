#pragma once

#include <nlohmann/json.hpp>

#include "formats/metin2/map_scripts.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace granary::test {

using Names = std::vector<std::string>;

// A client in a folder, which the test may change, cook and draw.
class MapClient : public testing::Test {
 protected:
  void add_farm() const;
  void add_from_corpus(const Names& folders) const;

  Path at(std::string_view package) const { return folder_ / "client" / to_path(package); }
  Path outside(std::string_view name) const { return folder_ / name; }
  void replace(std::string_view package, std::string_view old, std::string_view with) const;
  void edit_objects(const std::string& sector, const std::function<void(std::vector<metin2::AreaObject>&)>& edit) const;

  // Into `out`. Gives that platform's part of the report.
  nlohmann::json cook(const std::string& platform = "desktop", int status = 0) const;
  void expect_same_as_clean_cook(const std::string& platform = "desktop") const;
  std::string why(const std::string& package) const;

  Image picture(const Path& input, Names flags = {}) const;

 private:
  TempFolder folder_;
};

inline bool has(const std::string& text, std::string_view part) { return text.contains(part); }

}  // namespace granary::test
