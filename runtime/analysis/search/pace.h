// Stops a search when its time is up or its front end says so.
#pragma once

#include <cmath>

#include "runtime/engine/schedule/interrupt.h"
#include "runtime/session/inquiry/inquiry.h"
#include "support/platform/background.h"
#include "support/platform/stopwatch.h"

namespace tare::search {

// While it lives, the evaluation's stages heed the limit too.
class Pace {
 public:
  // `seconds` may be infinite.
  Pace(Evaluation& evaluation, double seconds)
      : seconds_(seconds), job_(evaluation, [this](std::string_view stage, double fraction) {
          return may_go_on(stage, fraction);
        }) {}

  // Throws `Cancelled` if it is time to stop.
  void heed() {
    give_way();
    if (Interrupt::is_raised_here() || !may_go_on("tune", 0)) throw Cancelled();
  }
  bool ran_out() const { return ran_out_; }
  double seconds_allowed() const { return seconds_; }

 private:
  bool may_go_on(std::string_view stage, double fraction) {
    if (std::isinf(seconds_)) return job_.report(stage, fraction);
    const double spent = clock_.seconds();
    if (!job_.report("tune", spent < seconds_ ? spent / seconds_ : 1)) return false;
    ran_out_ = spent >= seconds_;
    return !ran_out_;
  }

  double seconds_;
  Stopwatch clock_;
  bool ran_out_ = false;
  LongJob job_;
};

}  // namespace tare::search
