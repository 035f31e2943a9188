// A linear scan. A value from outside a loop lives to the loop's end, since the next turn reads it.
#include "runtime/engine/interpreter/lifetimes.h"

#include <algorithm>

namespace tare::interp {

void Lifetimes::note_write(CellIndex cell, size_t step) {
  if (cell >= lives_.size()) lives_.resize(2 * size_t{cell} + 1);
  if (lives_[cell].first == kNever) {
    lives_[cell].first = step;
    births_.push_back(cell);
  }
  note_read(cell, step);
}

void Lifetimes::note_read(CellIndex cell, size_t step) {
  if (cell >= lives_.size() || lives_[cell].first == kNever) return;
  lives_[cell].last = step;
  const auto loop =
      std::ranges::upper_bound(open_loops_, lives_[cell].first, {}, &Loop::first_step);
  if (loop != open_loops_.end()) loop->read_from_outside.push_back(cell);
}

void Lifetimes::open_loop(size_t first_step) { open_loops_.push_back({first_step, {}}); }

void Lifetimes::close_loop(size_t last_step) {
  for (const CellIndex cell : open_loops_.back().read_from_outside) lives_[cell].last = last_step;
  open_loops_.pop_back();
}

size_t Lifetimes::assign_slots(std::vector<Step>& steps) const {
  std::vector<CellIndex> deaths = births_;
  std::ranges::sort(deaths, [&](CellIndex a, CellIndex b) {
    return std::pair(lives_[a].last, lives_[a].first) < std::pair(lives_[b].last, lives_[b].first);
  });
  auto death = deaths.begin();
  std::vector<uint32_t> free;
  uint32_t slots = 0;
  for (const CellIndex cell : births_) {
    // Steps work lane by lane, so a result may take the slot of an operand that dies with it.
    const size_t now = lives_[cell].first;
    for (; lives_[*death].last <= now && lives_[*death].first < now; ++death) {
      free.push_back(steps[lives_[*death].first].slot);
    }
    if (free.empty()) free.push_back(slots++);
    steps[now].slot = free.back();
    free.pop_back();
  }
  return slots;
}

}  // namespace tare::interp
