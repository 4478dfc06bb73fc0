#pragma once

// Mathematics that gives the same bits on every system, for all that is cooked and for the sample.
//
// C libraries differ in the last bits of sin, pow and their like, and so do the functions of glm that call them:
// slerp, angleAxis, a quaternion from Euler angles. These use only arithmetic and square roots, which IEEE 754 defines
// exactly. Angles are in radians.

#include "asset/math.hpp"

namespace granary::portable {

// Within 1e-15 of the true value, for angles of up to a million. NaN for an angle that is not finite.
double sin(double angle);
double cos(double angle);
inline float sin(float angle) { return static_cast<float>(sin(double{angle})); }
inline float cos(float angle) { return static_cast<float>(cos(double{angle})); }

// Within 2e-15 of the true value. Takes infinities too.
double atan(double slope);

// `axis` has unit length.
quat angle_axis(float angle, vec3 axis);
// Turns about X first, then Y, then Z.
quat from_euler(vec3 angles);
// From `a` to `b` at a steady speed, the shorter way. Both have unit length.
quat slerp(quat a, quat b, float share);

// Decodes one channel, from 0 to 1.
float srgb_to_linear(float encoded);

}  // namespace granary::portable
