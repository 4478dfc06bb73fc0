#pragma once

// A checked view of parsed JSON. Only json.cpp includes the parser, which takes seconds to compile.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/result.hpp"

namespace granary::gltf::read {

inline constexpr size_t kMaxJsonDepth = 64;
inline constexpr size_t kMaxJsonValues = 4 << 20;

// One value, or the absence of one. As with ByteReader, a value of the wrong type gives the default and marks the whole
// text as failed for good, so a parser reads on and asks for `status` once.
class Json {
 public:
  static Result<Json> parse(std::string_view text);

  explicit operator bool() const { return value_ != nullptr; }
  Json operator[](std::string_view key) const;
  Json at(size_t index) const;
  size_t size() const;
  std::vector<Json> items() const;
  // Fails if it is absent.
  Json required() const;
  // The same value, of which a wrong type is no failure: for `extras`, which may hold anything.
  Json lenient() const;

  bool flag(bool otherwise = false) const;
  float number(float otherwise) const;
  uint64_t whole(uint64_t otherwise = 0) const;
  std::string_view text() const;
  // Into a list of `count` things.
  std::optional<uint32_t> index(size_t count) const;
  // Takes an array of exactly that size. Gives whether it did.
  bool numbers(std::span<float> values) const;

  // Such as "meshes[0].name".
  const std::string& place() const { return place_; }
  // `fault` continues a sentence that begins with the place.
  void reject(std::string_view fault) const;
  void reject(Diagnostic problem) const;
  bool ok() const;
  // The first failure.
  Result<> status() const;

 private:
  struct Text;

  Json child(const nlohmann::json* value, std::string place) const;
  bool expect(bool holds, std::string_view what) const;

  std::shared_ptr<Text> text_;
  const nlohmann::json* value_ = nullptr;
  std::string place_;
  bool is_lenient_ = false;
};

}  // namespace granary::gltf::read
