#pragma once

// Small effect scripts. Of two keys with one name the first counts, so the lines given replace the defaults.

#include <fmt/format.h>

namespace granary::test {

// `rows` are lines of a time and a value.
inline std::string curve(std::string_view name, std::string_view rows) {
  return fmt::format("List TimeEvent{}\n{{\n{}\n}}\n", name, rows);
}

inline std::string constant(std::string_view name, double value) { return curve(name, fmt::format("0 {}", value)); }

// By default one white, still particle of dot.tga, 2 cm square, which is born in step 1 and lives for 100 s.
inline std::string emitter(std::string_view source = {}, std::string_view look = {}, std::string_view block = {}) {
  std::string source_defaults = "MaxEmissionCount 1\nCycleLength 1\n" + constant("EmissionCountPerSecond", 60);
  source_defaults += constant("LifeTime", 100) + constant("SizeX", 1) + constant("SizeY", 1);
  source_defaults += constant("EmittingVelocity", 1);
  std::string look_defaults = "BillboardType 1\nList TextureFiles\n{\n\"dot.tga\"\n}\n";
  for (const char* name : {"ScaleX", "ScaleY", "ColorRed", "ColorGreen", "ColorBlue", "Alpha"}) {
    look_defaults += constant(name, 1);
  }
  return fmt::format(
      "Group Particle\n{{\n{}\nGroup EmitterProperty\n{{\n{}\n{}}}\nGroup ParticleProperty\n{{\n{}\n{}}}\n}}\n", block,
      source, source_defaults, look, look_defaults);
}

// The lines of an emitter that makes that many particles in step 1.
inline std::string burst(int count) {
  return fmt::format("MaxEmissionCount {}\n", count) + constant("EmissionCountPerSecond", 60.0 * count);
}

}  // namespace granary::test
