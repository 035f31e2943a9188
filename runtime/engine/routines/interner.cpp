// Numbers texts densely from 0: locked hash tables find a code, and a lock-free directory a text.
#include "runtime/engine/routines/interner.h"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>
#include <vector>

#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/platform/buffer.h"
#include "support/text/wording.h"

namespace tare {
namespace {

constexpr size_t kShardCount = 32;
constexpr size_t kCacheLineBytes = 64;

// Keeps each text, after its length, at an address that never changes.
class TextStore {
 public:
  const char* add(std::string_view text) {
    const auto length = static_cast<uint32_t>(text.size());
    const size_t bytes = sizeof length + length;
    const size_t block_bytes = blocks_.empty() ? 0 : blocks_.back().size();
    if (used_ + bytes > block_bytes) {
      blocks_.emplace_back(
          std::max(bytes, std::clamp(2 * block_bytes, kFirstBlockBytes, kLargestBlockBytes)));
      used_ = 0;
    }
    char* stored = blocks_.back().data() + std::exchange(used_, used_ + bytes);
    std::memcpy(stored, &length, sizeof length);
    text.copy(stored + sizeof length, length);
    return stored;
  }

  static std::string_view read(const char* stored) {
    uint32_t length = 0;
    std::memcpy(&length, stored, sizeof length);
    return {stored + sizeof length, length};
  }

 private:
  static constexpr size_t kFirstBlockBytes = 256;
  static constexpr size_t kLargestBlockBytes = size_t{2} << 20;

  std::vector<Buffer<char>> blocks_;
  size_t used_ = 0;
};

// The stored text of each code, in pages that double in size and so never move.
class Directory {
 public:
  uint32_t add(const char* stored) {
    const uint64_t code = next_code_.fetch_add(1, std::memory_order_relaxed);
    if (code > static_cast<uint64_t>(limits::kStoredItems)) {
      throw Error(error(fmt::format("there are too many different texts: the limit is {}",
                                    with_commas(limits::kStoredItems))));
    }
    const Place place = place_of(code);
    std::call_once(allocated_[place.page],
                   [&] { pages_[place.page] = Buffer<const char*>(kFirstPageSize << place.page); });
    pages_[place.page][place.index] = stored;
    return static_cast<uint32_t>(code);
  }

  // Whoever holds a code got it after it was added, so this needs no lock.
  std::string_view text(uint64_t code) const {
    const Place place = place_of(code);
    return TextStore::read(pages_[place.page][place.index]);
  }

 private:
  static constexpr uint64_t kFirstPageSize = 256;
  static constexpr size_t kPageCount = std::bit_width(limits::kStoredItems / kFirstPageSize + 1);

  struct Place {
    size_t page;
    size_t index;
  };

  static Place place_of(uint64_t code) {
    const size_t page = std::bit_width(code / kFirstPageSize + 1) - 1;
    return {page, code + kFirstPageSize - (kFirstPageSize << page)};
  }

  std::array<Buffer<const char*>, kPageCount> pages_;
  std::array<std::once_flag, kPageCount> allocated_;
  alignas(kCacheLineBytes) std::atomic<uint64_t> next_code_ = 1;
};

// The codes of the texts whose hash leads here.
class alignas(kCacheLineBytes) Shard {
 public:
  uint32_t intern(std::string_view text, uint32_t hash, Directory& directory) {
    const std::lock_guard lock(mutex_);
    if (3 * count_ >= 2 * slots_.size()) grow();
    Slot& slot = probe(slots_, hash, [&](const Slot& other) {
      return other.hash == hash && directory.text(other.code) == text;
    });
    if (slot.code == 0) {
      slot = {hash, directory.add(store_.add(text))};
      ++count_;
    }
    return slot.code;
  }

 private:
  static constexpr size_t kFirstSlotCount = 16;

  struct Slot {
    uint32_t hash;
    uint32_t code;  // 0 in a free slot
  };

  template <class Matches>
  static Slot& probe(Buffer<Slot>& slots, uint32_t hash, Matches matches) {
    const size_t mask = slots.size() - 1;
    size_t at = hash & mask;
    while (slots[at].code != 0 && !matches(slots[at])) at = (at + 1) & mask;
    return slots[at];
  }

  void grow() {
    Buffer<Slot> larger(std::max(2 * slots_.size(), kFirstSlotCount));
    for (const Slot& slot : slots_.span()) {
      if (slot.code != 0) probe(larger, slot.hash, [](const Slot&) { return false; }) = slot;
    }
    slots_ = std::move(larger);
  }

  std::mutex mutex_;
  Buffer<Slot> slots_;
  size_t count_ = 0;
  TextStore store_;
};

}  // namespace

struct Interner::Shards {
  Directory directory;
  std::array<Shard, kShardCount> by_hash;
};

Interner::Interner() : shards_(std::make_unique<Shards>()) {}
Interner::~Interner() = default;

Word Interner::intern(std::string_view text) {
  if (text.empty()) return 0;
  check_text_size(text.size());
  const size_t hash = std::hash<std::string_view>{}(text);
  return shards_->by_hash[hash % kShardCount].intern(
      text, static_cast<uint32_t>(hash / kShardCount), shards_->directory);
}

std::string_view Interner::text(Word code) const {
  return code == 0 ? "" : shards_->directory.text(code);
}

void check_text_size(size_t bytes) {
  if (bytes <= limits::kTextBytes) return;
  throw Error(error(
      fmt::format("a text is too long: the limit is {}", counted(limits::kTextBytes, "byte"))));
}

}  // namespace tare
