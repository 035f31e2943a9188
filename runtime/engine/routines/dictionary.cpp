// Numbers distinct keys: by a direct table where they are dense ints, otherwise by hashing.
#include "runtime/engine/routines/dictionary.h"

#include <algorithm>
#include <limits>
#include <new>
#include <numeric>
#include <vector>

namespace tare::routines {
namespace {

// A direct table is used if it has no more than this many slots for each item.
constexpr uint64_t kDirectSlotsPerItem = 4;
constexpr size_t kFirstHashedSlots = 1024;
constexpr size_t kGrowth = 4;
// Up to here, comparing every pair of items is faster than making a table.
constexpr size_t kFewItems = 16;

constexpr size_t kKeysPerTask = size_t{1} << 16;

// A key is a function from the index of a word to that word.
auto key_at(const Word* words) {
  return [words](size_t word) { return words[word]; };
}

// A slot starts with its group plus one, so that zeroed memory is an empty table. In a hashed
// table the key follows.
struct Dictionary {
  Word* slots = nullptr;
  size_t slot_count = 0;
  size_t key_words = 0;
  bool direct = false;
  Word least_key = 0;

  // Where the search for a key starts. In a direct table, all keys out of range share a last slot,
  // which stays empty.
  template <class Key>
  Word* home_of(const Key& key) const {
    if (direct)
      return slots + std::min<uint64_t>(static_cast<uint64_t>(key(0)) - least_key, slot_count - 1);
    constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = 0;
    for (size_t word = 0; word < key_words; ++word) {
      hash = (hash ^ key(word)) * kMultiplier;
      hash = (hash ^ (hash >> 32)) * kMultiplier;
    }
    // Scaling the hash keeps slots in its order, so a table that grows is refilled front to back.
    return slots + ((hash >> 32) * slot_count >> 32) * (key_words + 1);
  }

  // The key's slot, or the empty one where it belongs.
  template <class Key>
  Word* slot_of(const Key& key) const {
    Word* slot = home_of(key);
    if (direct) return slot;
    const Word* end = slots + slot_count * (key_words + 1);
    while (slot[0] != 0 && !holds(slot, key)) {
      slot += key_words + 1;
      if (slot == end) slot = slots;
    }
    return slot;
  }

  template <class Key>
  bool holds(const Word* slot, const Key& key) const {
    for (size_t word = 0; word < key_words; ++word) {
      if (slot[word + 1] != key(word)) return false;
    }
    return true;
  }
};

// Word `w` of item `i`'s key is `columns[w][i * stride]`.
struct Items {
  size_t count = 0;
  std::vector<const Word*> columns;
  size_t stride = 1;
  const uint8_t* keyed = nullptr;  // null if every item has a key

  bool has_key(size_t item) const { return keyed == nullptr || keyed[item] != 0; }
  auto key(size_t item) const {
    return [first = columns.data(), at = item * stride](size_t word) { return first[word][at]; };
  }
};

class DictionaryBuilder {
 public:
  explicit DictionaryBuilder(const Items& items) : items_(items) {
    dictionary_.key_words = items.columns.size();
    if (!try_direct_table()) make_hashed_table(kFirstHashedSlots);
  }

  // Calls `visit(item, group)` for every item, and gives the number of groups. The first items of
  // the groups are visited in order; other items may be visited early, and on any thread.
  template <class Visit>
  Word number_items(Workers* workers, Visit visit) {
    Word group_count = 0;
    const auto number = [&](size_t item) {
      visit(item, items_.has_key(item) ? group_of(items_.key(item), group_count) : -1);
    };
    for (size_t item = 0; item < items_.count; ++item) {
      if (item == kKeysPerTask && workers != nullptr && workers->size() > 1 &&
          4 * static_cast<size_t>(group_count) < item) {
        for (const std::vector<size_t>& unknown : visit_known(*workers, visit))
          std::ranges::for_each(unknown, number);
        break;
      }
      if (large_ && item + kPrefetchDistance < items_.count) {
        __builtin_prefetch(dictionary_.home_of(items_.key(item + kPrefetchDistance)));
      }
      number(item);
    }
    return group_count;
  }

  const Dictionary* move_to(Arena& arena) {
    arena.keep(std::move(slots_));
    return new (arena.allocate(sizeof(Dictionary) / sizeof(Word))) Dictionary(dictionary_);
  }

 private:
  // Where keys repeat, the first task's items have met nearly all. This gives each later task's
  // others.
  template <class Visit>
  std::vector<std::vector<size_t>> visit_known(Workers& workers, Visit visit) const {
    std::vector<std::vector<size_t>> unknown((items_.count - 1) / kKeysPerTask);
    workers.run(unknown.size(), [&](size_t task, int /*worker*/) {
      // Copies, which what `visit` writes cannot be taken to change.
      const Dictionary known = dictionary_;
      const Items items = items_;
      const size_t end = std::min(items.count, (task + 2) * kKeysPerTask);
      for (size_t item = (task + 1) * kKeysPerTask; item < end; ++item) {
        const bool has_key = items.has_key(item);
        const Word group = has_key ? *known.slot_of(items.key(item)) - 1 : -1;
        if (has_key && group < 0) {
          unknown[task].push_back(item);
        } else {
          visit(item, group);
        }
      }
    });
    return unknown;
  }

  template <class Key>
  Word group_of(const Key& key, Word& group_count) {
    Word* slot = dictionary_.slot_of(key);
    if (slot[0] != 0) return slot[0] - 1;
    slot[0] = ++group_count;
    if (!dictionary_.direct) {
      for (size_t word = 0; word < dictionary_.key_words; ++word) slot[word + 1] = key(word);
      if (2 * static_cast<size_t>(group_count) > dictionary_.slot_count) {
        make_hashed_table(kGrowth * dictionary_.slot_count);
      }
    }
    return group_count - 1;
  }

  bool try_direct_table() {
    if (dictionary_.key_words != 1) return false;
    Word least = std::numeric_limits<Word>::max();
    Word greatest = std::numeric_limits<Word>::min();
    uint64_t spread = 0;
    for (size_t item = 0; item < items_.count; ++item) {
      const Word key = items_.key(item)(0);
      if ((key >= least && key <= greatest) || !items_.has_key(item)) continue;
      least = std::min(least, key);
      greatest = std::max(greatest, key);
      spread = static_cast<uint64_t>(greatest) - least;
      if (spread > kDirectSlotsPerItem * items_.count) return false;
    }
    dictionary_.direct = true;
    dictionary_.least_key = least;
    replace_slots(spread + 2, 1);
    return true;
  }

  void make_hashed_table(size_t slot_count) {
    const size_t slot_words = dictionary_.key_words + 1;
    const Buffer<Word> old = replace_slots(std::min(slot_count, 2 * items_.count + 1), slot_words);
    for (size_t at = 0; at < old.size(); at += slot_words) {
      const Word* slot = &old[at];
      if (slot[0] != 0) std::copy_n(slot, slot_words, dictionary_.slot_of(key_at(slot + 1)));
    }
  }

  // Gives the old slots.
  Buffer<Word> replace_slots(size_t slot_count, size_t slot_words) {
    constexpr size_t kCachedWords = size_t{1} << 15;
    Buffer<Word> old = std::exchange(slots_, Buffer<Word>(slot_count * slot_words));
    dictionary_.slots = slots_.data();
    dictionary_.slot_count = slot_count;
    large_ = slots_.size() > kCachedWords;
    return old;
  }

  const Items& items_;
  Dictionary dictionary_;
  Buffer<Word> slots_;
  bool large_ = false;
};

size_t keep_distinct_few(const Word* words, size_t count, size_t stride, size_t key_words,
                         Word* kept) {
  size_t kept_count = 0;
  for (size_t item = 0; item < count; ++item) {
    const Word* key = words + item * stride;
    size_t same = 0;
    while (same < kept_count && !std::equal(key, key + key_words, kept + same * stride)) ++same;
    if (same == kept_count) std::copy_n(key, stride, kept + kept_count++ * stride);
  }
  return kept_count;
}

size_t keep_distinct_many(const Word* words, size_t count, size_t stride, size_t key_words,
                          Word* kept, Workers* workers) {
  Items items{.count = count, .stride = stride};
  for (size_t word = 0; word < key_words; ++word) items.columns.push_back(words + word);
  Word kept_count = 0;
  return DictionaryBuilder(items).number_items(workers, [&](size_t item, Word group) {
    if (group == kept_count)
      std::copy_n(words + item * stride, stride, kept + kept_count++ * stride);
  });
}

}  // namespace

void make_dictionary(const Lane& lane) {
  Items items{.count = static_cast<size_t>(lane.word(0)), .keyed = lane.address<uint8_t>(1)};
  for (size_t operand = 2; operand < lane.operand_count(); ++operand) {
    items.columns.push_back(lane.address(operand));
  }
  Word* groups = lane.allocate(items.count);
  DictionaryBuilder builder(items);
  const Word group_count = builder.number_items(
      lane.context().workers, [groups](size_t item, Word group) { groups[item] = group; });
  lane.give_address(builder.move_to(lane.context().arena));
  lane.give_word(group_count, 1);
  lane.give_address(groups, 2);
}

void make_list_dictionary(const Lane& lane) {
  const std::span<const Word> lengths(lane.address(2), static_cast<size_t>(lane.word(0)));
  const Word count = std::accumulate(lengths.begin(), lengths.end(), Word{0});
  // Each word gives way to its group.
  Word* const words = lane.allocate(count);
  Word* next = words;
  // The lists of a column mostly lie end to end.
  const Word* const addresses = lane.address(1);
  for (size_t list = 0; list < lengths.size();) {
    const Word* const first = address_in(addresses[list]);
    Word length = lengths[list++];
    for (; list < lengths.size() && address_in(addresses[list]) == first + length; ++list)
      length += lengths[list];
    next = std::copy_n(first, length, next);
  }
  const Items items{.count = static_cast<size_t>(count), .columns = {words}};
  DictionaryBuilder builder(items);
  const Word group_count = builder.number_items(
      lane.context().workers, [words](size_t item, Word group) { words[item] = group; });

  std::vector<size_t> last_list(static_cast<size_t>(group_count), lengths.size());
  next = words;
  for (size_t list = 0; list < lengths.size(); ++list) {
    for (const Word* end = next + lengths[list]; next != end; ++next) {
      if (std::exchange(last_list[*next], list) == list) *next = -1;
    }
  }
  lane.give_address(builder.move_to(lane.context().arena));
  lane.give_word(group_count, 1);
  lane.give_address(words, 2);
}

void find_listed_groups(const Lane& lane) {
  const std::span<const Word> keys = lane.list(1);
  Word* const groups = lane.allocate(keys.size());
  Word* end = groups;
  for (const Word& key : keys) {
    const Word slot = *lane.address<Dictionary>(0)->slot_of(key_at(&key));
    if (slot != 0) *end++ = slot - 1;
  }
  std::sort(groups, end);
  lane.give_list(groups, static_cast<size_t>(std::unique(groups, end) - groups));
}

void find_groups(RoutineContext& context, const RoutineBatch& batch) {
  const auto key_of = [](const Lane& lane) {
    return [&lane](size_t word) { return lane.word(word + 1); };
  };
  // Asking for every lane's slot first lets the waits for memory overlap.
  for_each_lane(context, batch, [&](const Lane& lane) {
    __builtin_prefetch(lane.address<Dictionary>(0)->home_of(key_of(lane)));
  });
  for_each_lane(context, batch, [&](const Lane& lane) {
    lane.give_word(*lane.address<Dictionary>(0)->slot_of(key_of(lane)) - 1);
  });
}

KeyPositions::KeyPositions(std::span<const Word> keys) {
  const Items items{.count = keys.size(), .columns = {keys.data()}};
  DictionaryBuilder builder(items);
  builder.number_items(nullptr, [](size_t /*item*/, Word /*group*/) {});
  dictionary_ = builder.move_to(memory_);
}

void KeyPositions::find(std::span<Word> keys) const {
  const auto& dictionary = *static_cast<const Dictionary*>(dictionary_);
  for (size_t at = 0; at < keys.size(); ++at) {
    if (at + kPrefetchDistance < keys.size()) {
      __builtin_prefetch(dictionary.home_of(key_at(&keys[at + kPrefetchDistance])));
    }
    keys[at] = *dictionary.slot_of(key_at(&keys[at])) - 1;
  }
}

size_t keep_distinct(const Word* words, size_t count, size_t stride, size_t key_words, Word* kept,
                     Workers* workers) {
  return count <= kFewItems ? keep_distinct_few(words, count, stride, key_words, kept)
                            : keep_distinct_many(words, count, stride, key_words, kept, workers);
}

void distinct(const Lane& lane) {
  const size_t count = lane.word(1);
  const size_t stride = lane.word(2);
  Word* kept = lane.allocate(count * stride);
  lane.give_list(kept, keep_distinct(lane.address(0), count, stride, lane.word(3), kept,
                                     lane.context().workers));
}

}  // namespace tare::routines
