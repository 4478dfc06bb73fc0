#include "sample/fighting.hpp"

#include <fmt/format.h>

#include "base/byte_writer.hpp"
#include "base/virtual_path.hpp"
#include "sample/clips.hpp"
#include "sample/keeper.hpp"

namespace granary::sample {
namespace {

constexpr std::string_view kSwish = "sound/common/swish.wav";

constexpr std::string_view kThrustScript = R"(
Group ComboInputData
{
	PreInputTime	0.25
	DirectInputTime	0.80
	InputLimitTime	0.90
}

Group AttackingData
{
	HittingType		2
	InvisibleTime	0.1
	ExternalForce	5

	HitDataCount	1
	Group HitData00
	{
		AttackingStartTime	0.35
		AttackingEndTime	0.55
		AttackingBone		"equip_right_hand"
		WeaponLength		95
	}
}
)";

// The wind of the sweep strikes too.
constexpr std::string_view kSweepScript = R"(
Group AttackingData
{
	HittingType		1
	InvisibleTime	0.3
	ExternalForce	12

	HitDataCount	1
	Group HitData00
	{
		AttackingStartTime	0.40
		AttackingEndTime	0.72
		AttackingBone		"equip_right_hand"
		WeaponLength		95
	}
}

Group MotionEventData
{
	MotionEventDataCount	1
	Group Event00
	{
		MotionEventType	4
		StartingTime	0.70
		DuringTime		0.10

		HittingType		2
		HitLimitCount	4
		ExternalForce	3
		CollisionType	4

		SphereDataCount	1
		Group SphereData00
		{
			Radius		80
			Position	0 -110 70
		}
	}
}
)";

// A fifth of a second of noise that swells and dies away: 16 bits, one channel.
Bytes swish_file() {
  constexpr uint32_t kRate = 11025;
  constexpr uint32_t kSamples = kRate / 5;
  constexpr uint32_t kSampleSize = sizeof(int16_t);
  constexpr uint32_t kRestOfHeader = 36;
  ByteWriter out;
  out.text("RIFF");
  out.write(kRestOfHeader + kSamples * kSampleSize);
  out.text("WAVEfmt ");
  out.write(uint32_t{16});
  out.write(std::array<uint16_t, 2>{1, 1});  // Plain samples, and the channels.
  out.write(std::array<uint32_t, 2>{kRate, kRate * kSampleSize});
  out.write(std::array<uint16_t, 2>{kSampleSize, 8 * kSampleSize});
  out.text("data");
  out.write(kSamples * kSampleSize);
  float level = 0;
  for (uint32_t i = 0; i < kSamples; ++i) {
    const float share = static_cast<float>(i) / kSamples;
    const float loudness = ramp(0, 0.4f, share) * ramp(1, 0.4f, share);
    level = glm::mix(level, scatter(static_cast<int>(i), 0), 0.1f + 0.4f * loudness);
    out.write(static_cast<int16_t>(20000 * loudness * level));
  }
  return out.take();
}

Bytes swish_script(float time) {
  return to_bytes(fmt::format(
      "ScriptType\t\tCharacterSoundInformation\n\nSoundDataCount\t1\nSoundData00\t\t{:.2f} \"{}\"\n", time, kSwish));
}

}  // namespace

std::string spheres_group(std::span<const BodySphere> spheres) {
  std::string text = fmt::format("\nGroup AttachingData\n{{\n\tAttachingDataCount\t{}\n", spheres.size());
  for (size_t i = 0; i < spheres.size(); ++i) {
    const BodySphere& sphere = spheres[i];
    text += fmt::format(
        "\tGroup AttachingData{:02}\n\t{{\n\t\tAttachingDataType\t1\n\t\tisAttaching\t\t\t{:d}\n"
        "\t\tAttachingBoneName\t\"{}\"\n\t\tCollisionType\t\t{}\n\n\t\tSphereDataCount\t\t1\n\t\tGroup SphereData00\n"
        "\t\t{{\n\t\t\tRadius\t\t{:g}\n\t\t\tPosition\t{:g} {:g} {:g}\n\t\t}}\n\t}}\n",
        i, !sphere.bone.empty(), sphere.bone, sphere.type, sphere.radius, sphere.position.x, sphere.position.y,
        sphere.position.z);
  }
  return text + "}\n";
}

void add_attacks(std::vector<File>& all, std::string_view folder) {
  const std::string clips = join_name(folder, "onehand_sword");
  const std::string sounds = "sound" + clips.substr(clips.find('/'));
  add_clip(all, join_name(clips, "combo_01.gr2"), keeper::thrust_clip(), kThrustScript);
  add_clip(all, join_name(clips, "combo_02.gr2"), keeper::sweep_clip(), kSweepScript);
  all.push_back({.path = join_name(sounds, "combo_01.mss"), .bytes = swish_script(0.33f)});
  all.push_back({.path = join_name(sounds, "combo_02.mss"), .bytes = swish_script(0.45f)});
  all.push_back({.path = std::string(kSwish), .bytes = swish_file()});
}

}  // namespace granary::sample
