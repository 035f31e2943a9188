// Gives each distinct text one code, so that kernels compare text as ints.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/engine/core/engine.h"

namespace tare {

// Safe to use from several threads. Codes depend on timing, so they must never decide an order.
class Interner {
 public:
  Interner();
  ~Interner();

  // "" is always 0. Throws `Error` past `limits::kTextBytes`.
  Word intern(std::string_view text);
  // Valid as long as the interner is.
  std::string_view text(Word code) const;

 private:
  struct Shards;
  std::unique_ptr<Shards> shards_;
};

// Throws `Error` past `limits::kTextBytes`.
void check_text_size(size_t bytes);

}  // namespace tare
