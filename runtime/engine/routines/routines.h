// Runs the routines of `compiler/kernel/routine.h` for either engine.
#pragma once

#include <atomic>
#include <exception>
#include <map>
#include <vector>

#include "runtime/engine/core/engine.h"
#include "runtime/engine/routines/arena.h"
#include "runtime/engine/routines/choices.h"
#include "runtime/engine/routines/curve.h"
#include "runtime/engine/routines/dice_odds.h"
#include "runtime/engine/routines/group_memory.h"
#include "runtime/engine/routines/interner.h"
#include "runtime/engine/routines/known_dice.h"
#include "support/platform/workers.h"

namespace tare {

struct AwaitedCell {
  int64_t column = 0;
  int64_t row = 0;
};

// What routines need, for one thread at a time.
class RoutineContext {
 public:
  Interner* texts = nullptr;
  // For the routines that go through a whole table.
  Workers* workers = nullptr;
  Arena arena;
  MemoryPool memories;
  std::vector<AwaitedCell> awaited;
  // Those of the cycle that is being worked out, by total and group.
  std::map<std::pair<Word, Word>, double> kept_totals;
  // No exception can pass through compiled code. It waits here, `stop` is set, and this call and
  // all later ones give zeros.
  std::exception_ptr failure;
  std::atomic<bool>* stop = nullptr;

  // What routines remember from one call to the next. None of it changes a result.
  DiceOdds dice_odds;
  KnownDice known_dice;
  Chooser chooser;
  Curve curve;
};

// A `RoutineCaller`.
void call_routine(RoutineContext* context, int64_t routine, const RoutineBatch* batch) noexcept;

}  // namespace tare
