// Reads and writes an item for each lane, at places of their own. Lanes are taken one by one, which
// beats the gather instructions, and lets the fields of one row share the work of finding it.
#pragma once

#include <vector>

#include "runtime/engine/jit/call_frame.h"

namespace tare::jit {

class LanePlaces {
 public:
  // The address and the index may each be uniform. In a run's memory, items are a vector apart.
  struct Access {
    Value* address;
    Value* index;
    kernel::Kind kind;
    bool is_in_run_memory;
    Value* mask;
  };

  LanePlaces(LaneBuilder& builder, CallFrame& frame) : builder_(builder), frame_(frame) {}

  Value* gather(const Access& access);
  void scatter(const Access& access, Value* values);

 private:
  std::vector<Value*> pointers(const Access& access);

  LaneBuilder& builder_;
  CallFrame& frame_;
  Value* scrap_ = nullptr;
};

}  // namespace tare::jit
