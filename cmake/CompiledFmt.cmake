# granary_fmt: fmt as a static library. Its header holds all of it, which is compiled once here, where FMT_HEADER_ONLY
# would do so in every file.

file(CONFIGURE OUTPUT fmt.cpp CONTENT [[
#include <fmt/format-inl.h>
template auto fmt::detail::dragonbox::to_decimal(float) noexcept -> decimal_fp<float>;
template auto fmt::detail::dragonbox::to_decimal(double) noexcept -> decimal_fp<double>;
template auto fmt::detail::thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl(locale_ref) -> char;
]])
add_library(granary_fmt STATIC "${CMAKE_CURRENT_BINARY_DIR}/fmt.cpp")
