// Remembers the totals of a sim's trials by what they were played with, so that after a change only
// the matchups that it touches are played again.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "compiler/plan/stage.h"
#include "runtime/engine/core/engine.h"

namespace tare {

// For one stage of the form `Reduce`. A segment's totals follow from what its kernel's setup hands
// to the body, and from the memory that the body reads, so these make its key.
class ReplayMemo {
 public:
  using Key = std::vector<Word>;

  ReplayMemo(const plan::Stage& stage, Engine& interpreter);

  // The kernel's arguments that lead to that memory. A key holds when each last changed.
  const std::vector<size_t>& arguments_with_memory() const { return arguments_with_memory_; }
  // Adds what the setup hands on. `call` has the stage's arguments, and the segment.
  void add_setup(Key& key, KernelCall call) const;

  // Whether it has room for the totals of that many segments. Making room forgets all.
  bool make_room(Word segments);
  // Null if it is not known.
  const std::vector<Word>* totals(const Key& key) const;
  void keep(Key key, std::vector<Word> totals);

 private:
  struct Hash {
    size_t operator()(const Key& key) const;
  };

  std::vector<size_t> arguments_with_memory_;
  kernel::Kernel setup_kernel_;
  std::unique_ptr<Executable> setup_;
  size_t words_in_entry_ = 0;
  std::unordered_map<Key, std::vector<Word>, Hash> totals_;
};

}  // namespace tare
