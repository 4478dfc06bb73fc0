#pragma once

#include "support/sample_client.hpp"

namespace granary::test {

// The sample, in whose clip "walk" a puff of dust rises from 0.25 to 0.75 seconds, and a blow lands from 0.5 to 0.625.
class BusySample : public SampleClient {
 protected:
  BusySample() {
    const Path script = at(keeper("walk.msa"));
    write_text(script, read_text(script) + R"(
Group AttackingData
{
  AttackingStartTime 0.5
  AttackingEndTime 0.625
  AttackingBone "hand"
}
Group MotionEventData
{
  MotionEventDataCount 1
  Group Event00
  {
    MotionEventType 10
    StartingTime 0.25
    DuringTime 0.5
    EffectFileName "d:/ymir work/effect/dust.mse"
  }
}
)");
  }
};

}  // namespace granary::test
