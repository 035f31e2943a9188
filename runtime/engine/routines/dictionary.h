// The routines that tell which items have the same key.
#pragma once

#include <span>

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

void make_dictionary(const Lane& lane);
void make_list_dictionary(const Lane& lane);
void find_groups(RoutineContext& context, const RoutineBatch& batch);
void find_listed_groups(const Lane& lane);
void distinct(const Lane& lane);

// Copies the first item with each key, which is its first `key_words` words, and gives their
// number.
size_t keep_distinct(const Word* words, size_t count, size_t stride, size_t key_words, Word* kept,
                     Workers* workers);

// The same dictionary for use outside kernels, over keys of one word that are all different.
class KeyPositions {
 public:
  explicit KeyPositions(std::span<const Word> keys);

  // Replaces each key by its position, or by -1.
  void find(std::span<Word> keys) const;

 private:
  Arena memory_;
  const void* dictionary_;
};

}  // namespace tare::routines
