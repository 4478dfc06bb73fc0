// The C library and glm are the oracles: they differ between systems only in the last bits.

#include "asset/portable_math.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include <glm/gtc/color_space.hpp>
#include <gtest/gtest.h>

namespace granary {
namespace {

TEST(PortableMath, SinesAndCosinesAgreeWithTheCLibrary) {
  std::mt19937 random(1);
  for (const double range : {1e-9, 1.0, 10.0, 1e6}) {
    for (int i = 0; i < 10000; ++i) {
      const double angle = std::uniform_real_distribution(-range, range)(random);
      ASSERT_NEAR(portable::sin(angle), std::sin(angle), 1e-15) << angle;
      ASSERT_NEAR(portable::cos(angle), std::cos(angle), 1e-15) << angle;
    }
  }
  EXPECT_TRUE(std::isnan(portable::sin(INFINITY)));
  EXPECT_TRUE(std::isnan(portable::cos(NAN)));
}

// Maps round these, and store the sign of a zero too.
TEST(PortableMath, WholeDegreesRoundToTheBitsOfTheCLibrary) {
  const auto bits = [](double value) { return std::bit_cast<uint64_t>(std::round(value * 0x1p30)); };
  for (int degrees = -359; degrees < 360; ++degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    EXPECT_EQ(bits(portable::sin(angle)), bits(std::sin(angle))) << degrees;
    EXPECT_EQ(bits(portable::cos(angle)), bits(std::cos(angle))) << degrees;
  }
}

TEST(PortableMath, ArctangentsAgreeWithTheCLibrary) {
  std::mt19937 random(2);
  for (const double range : {1e-9, 1.0, 10.0, 1e300}) {
    for (int i = 0; i < 10000; ++i) {
      const double slope = std::uniform_real_distribution(-range, range)(random);
      ASSERT_NEAR(portable::atan(slope), std::atan(slope), 2e-15) << slope;
    }
  }
  EXPECT_EQ(portable::atan(-INFINITY), -std::numbers::pi / 2);
  EXPECT_TRUE(std::isnan(portable::atan(NAN)));
}

TEST(PortableMath, TurnsAgreeWithGlm) {
  std::mt19937 random(3);
  const auto up_to = [&](float most) { return std::uniform_real_distribution(0.0f, most)(random); };
  for (const float apart : {0.0f, 1e-3f, 0.1f, 6.28f}) {
    for (int i = 0; i < 1000; ++i) {
      const vec3 angles(up_to(7), up_to(7), up_to(7));
      const quat from(angles);
      ASSERT_LT(glm::length(portable::from_euler(angles) - from), 1e-6f);

      const vec3 axis = glm::normalize(angles);
      const float angle = up_to(apart);
      const quat step = glm::angleAxis(angle, axis);
      ASSERT_LT(glm::length(portable::angle_axis(angle, axis) - step), 1e-6f);

      const float share = up_to(1);
      ASSERT_LT(glm::length(portable::slerp(from, from * step, share) - glm::slerp(from, from * step, share)), 2e-6f);
    }
  }
}

TEST(PortableMath, DecodesSrgbAsGlmDoesAndKeepsBlackAndWhite) {
  for (int step = 0; step <= 1000; ++step) {
    const float encoded = static_cast<float>(step) / 1000;
    EXPECT_NEAR(portable::srgb_to_linear(encoded), glm::convertSRGBToLinear(vec3(encoded)).x, 5e-7f) << encoded;
  }
  EXPECT_EQ(portable::srgb_to_linear(0), 0);
  EXPECT_EQ(portable::srgb_to_linear(1), 1);
}

}  // namespace
}  // namespace granary
