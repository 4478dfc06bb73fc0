#include "catalogue/studio.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "catalogue/codes.hpp"
#include "gpu/codes.hpp"
#include "pictures/drawables.hpp"
#include "pictures/moving_picture.hpp"

namespace granary::catalogue {
namespace {

constexpr gpu::Size kPictureSize{256, 256};
constexpr gpu::Size kMapPictureSize{512, 512};
constexpr gpu::Size kMovieSize{192, 192};
constexpr float kMovieFramesPerSecond = 15;
constexpr float kFewestMovieFrames = 8;
constexpr float kMostMovieFrames = 45;
constexpr vec4 kClear(0);
constexpr vec4 kBlack(0, 0, 0, 1);

render::Shot shot_for(Framing framing) {
  switch (framing) {
    case Framing::Figure: return {.yaw = 25};
    case Framing::Head: return {.yaw = 25, .portrait = true};
    case Framing::Weapon: return {.roll = 45};
    case Framing::Map: return {.top = true};
    case Framing::Effect: break;
  }
  return {};
}

pictures::Series series_for(Framing framing) {
  const bool is_opaque = framing == Framing::Map || framing == Framing::Effect;
  return {.style = {.background = is_opaque ? kBlack : kClear},
          .size = framing == Framing::Map ? kMapPictureSize : kPictureSize};
}

template <class T>
Result<T> blaming_the_device(Result<T> result) {
  if (result || !result.error().is(gpu::kGpuFailed)) return result;
  Diagnostic failure = error(kOutOfMemory, "the graphics device is full or lost: {}", result.error().message);
  failure.remedy = "Run it again, give --no-pictures, or update the graphics driver.";
  return Failure(std::move(failure));
}

class DeviceStudio final : public Studio {
 public:
  explicit DeviceStudio(std::unique_ptr<gpu::Device> device) : device_(std::move(device)), photographer_(*device_) {}

  Result<Image> draw(kinds::Opened& opened, Framing framing, Diagnostics& warnings) override {
    GRANARY_TRY(const pictures::Posed posed, pose(opened, framing, warnings));
    Image taken;
    const auto keep = [&](uint32_t /*frame*/, Image picture) -> Result<> {
      taken = std::move(picture);
      return {};
    };
    GRANARY_CHECK(blaming_the_device(photographer_.shoot(*posed.drawable, posed.shot, series_for(framing), keep)));
    return taken;
  }

  Result<Bytes> film(kinds::Opened& opened, Diagnostics& warnings) override {
    GRANARY_TRY(const pictures::Posed posed, pose(opened, Framing::Effect, warnings));
    pictures::Series series = series_for(Framing::Effect);
    series.size = kMovieSize;
    const float frames =
        std::clamp(posed.drawable->duration() * kMovieFramesPerSecond, kFewestMovieFrames, kMostMovieFrames);
    return blaming_the_device(
        pictures::film(photographer_, *posed.drawable, posed.shot, series, static_cast<uint32_t>(frames)));
  }

 private:
  static Result<pictures::Posed> pose(kinds::Opened& opened, Framing framing, Diagnostics& warnings) {
    tasks::Opener opener;
    return pictures::make_drawable(opener, opened, {.idle = true, .shot = shot_for(framing)}, warnings);
  }

  std::unique_ptr<gpu::Device> device_;
  pictures::Photographer photographer_;
};

}  // namespace

std::unique_ptr<Studio> open_studio(const std::function<void(const Diagnostic&)>& last_words, Diagnostics& warnings) {
  Result<std::unique_ptr<gpu::Device>> device = gpu::Device::open({.last_words = last_words});
  if (device) return std::make_unique<DeviceStudio>(std::move(*device));
  warnings.push_back(warning(kNoRenderer, "the site has no pictures: {}", device.error().message));
  return nullptr;
}

}  // namespace granary::catalogue
