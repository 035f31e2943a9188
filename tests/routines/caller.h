// Calls routines as an engine does, from values that are easy to write in a test.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "runtime/engine/routines/routines.h"

namespace tare::testing {

using kernel::Routine;
using Words = std::vector<Word>;
using Floats = std::vector<double>;
using Texts = std::vector<std::string>;

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

inline Word bits(double number) { return std::bit_cast<Word>(number); }
// Equal bits, or both NaN.
inline bool same(double a, double b) {
  return bits(a) == bits(b) || (std::isnan(a) && std::isnan(b));
}

template <class T>
Word address(const std::vector<T>& items) {
  return word_of(items.data());
}

template <class T = Word>
std::vector<T> items_at(Word address, Word count) {
  return {address_in<T>(address), address_in<T>(address) + count};
}

class Caller {
 public:
  Caller() {
    context.texts = &texts;
    context.workers = &workers;
    context.stop = &stop;
  }

  // Gives each lane's results. An inactive lane of wild operands stands before each real one.
  std::vector<Words> call_lanes(Routine routine, const std::vector<Words>& lanes,
                                int64_t result_count = 1) {
    constexpr Word kWild = 0x7badbadbadbadbad;
    const int64_t stride = 2 * std::ssize(lanes) + 3;
    Words operands(stride * lanes[0].size(), kWild);
    Words results(stride * result_count, kWild);
    std::vector<uint8_t> active(2 * lanes.size());
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      active[2 * lane + 1] = 1;
      for (size_t index = 0; index < lanes[lane].size(); ++index) {
        operands[index * stride + 2 * lane + 1] = lanes[lane][index];
      }
    }
    const RoutineBatch batch{std::ssize(active), stride,        std::ssize(lanes[0]),
                             result_count,       active.data(), operands.data(),
                             results.data()};
    call_routine(&context, static_cast<int64_t>(routine), &batch);
    std::vector<Words> by_lane(lanes.size());
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      for (int64_t index = 0; index < result_count; ++index) {
        by_lane[lane].push_back(results[index * stride + 2 * lane + 1]);
      }
    }
    return by_lane;
  }

  Words call(Routine routine, const Words& operands, int64_t result_count) {
    return call_lanes(routine, {operands}, result_count)[0];
  }
  Word word(Routine routine, const Words& operands) { return call(routine, operands, 1)[0]; }
  double number(Routine routine, const Words& operands) {
    return std::bit_cast<double>(word(routine, operands));
  }
  std::string text(Routine routine, const Words& operands) {
    return std::string(texts.text(word(routine, operands)));
  }
  template <class T = Word>
  std::vector<T> list(Routine routine, const Words& operands) {
    const Words results = call(routine, operands, 2);
    return items_at<T>(results[0], results[1]);
  }

  Words codes(const Texts& items) {
    Words codes;
    for (const std::string& item : items) codes.push_back(texts.intern(item));
    return codes;
  }
  Texts texts_of(const Words& codes) const {
    Texts items;
    for (const Word code : codes) items.emplace_back(texts.text(code));
    return items;
  }

  void throw_failure() const {
    if (context.failure) std::rethrow_exception(context.failure);
  }

  Interner texts;
  Workers workers{2};
  std::atomic<bool> stop = false;
  RoutineContext context;
};

}  // namespace tare::testing
