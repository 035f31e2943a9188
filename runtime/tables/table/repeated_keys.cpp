// Sorts rows into partitions by the hash of their key, so that each is checked inside the cache.
#include "runtime/tables/table/repeated_keys.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "runtime/tables/table/batch.h"
#include "support/values/value_text.h"

namespace tare::io {
namespace {

constexpr size_t kBlockRows = size_t{1} << 16;
constexpr size_t kPartitionRows = size_t{1} << 14;
constexpr size_t kMostPartitions = size_t{1} << 12;
// Few entries meet another in a table this much larger than they need.
constexpr size_t kSlotsPerEntry = 4;

uint64_t mix(uint64_t hash, uint64_t word) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  hash = (hash ^ word) * kOdd;
  hash = (hash ^ (hash >> 32)) * kOdd;
  return hash ^ (hash >> 29);
}

[[gnu::always_inline]] inline uint64_t mix_text(uint64_t hash, std::string_view text) {
  uint64_t word = 0;
  hash = std::rotl(hash, 7) + text.size() * 0xff51afd7ed558ccd;
  if (text.size() < sizeof word) {
    for (const char letter : text) word = word << 8 | static_cast<uint8_t>(letter);
    return mix(hash, word);
  }
  for (size_t at = 0; at + sizeof word < text.size(); at += sizeof word) {
    std::memcpy(&word, text.data() + at, sizeof word);
    hash = mix(hash, word);
  }
  std::memcpy(&word, text.data() + text.size() - sizeof word, sizeof word);
  return mix(hash, word);
}

class KeyColumn {
 public:
  KeyColumn(const ColumnSpec& spec, const ColumnData& data) : spec_(spec), data_(data) {}

  void mix_into(std::span<uint64_t> hashes, size_t first_row) const {
    if (spec_.kind == CellKind::Text && !spec_.list) {
      for (size_t row = first_row; uint64_t& hash : hashes)
        hash = mix_text(hash, data_.texts[row++]);
      return;
    }
    for (size_t row = first_row; uint64_t& hash : hashes) {
      for (size_t item = first_item(row); item < first_item(row + 1); ++item) {
        hash = spec_.kind == CellKind::Text ? mix_text(hash, data_.texts[item])
                                            : mix(hash, code(item));
      }
      ++row;
    }
  }

  bool same(size_t left, size_t right) const {
    const size_t count = first_item(left + 1) - first_item(left);
    if (count != first_item(right + 1) - first_item(right)) return false;
    for (size_t item = 0; item < count; ++item) {
      if (!same_item(first_item(left) + item, first_item(right) + item)) return false;
    }
    return true;
  }

 private:
  size_t first_item(size_t row) const {
    return spec_.list && row > 0 ? data_.list_ends[row - 1] : row;
  }

  uint64_t code(size_t item) const {
    if (spec_.kind == CellKind::Bool) return data_.flags[item];
    if (spec_.kind == CellKind::Choice) return data_.choices[item];
    return key_bits(data_.numbers[item]);
  }

  bool same_item(size_t left, size_t right) const {
    if (spec_.kind == CellKind::Text) return data_.texts[left] == data_.texts[right];
    return code(left) == code(right) &&
           (spec_.kind != CellKind::Dice || (data_.dice_counts[left] == data_.dice_counts[right] &&
                                             data_.dice_sides[left] == data_.dice_sides[right]));
  }

  const ColumnSpec& spec_;
  const ColumnData& data_;
};

// `row` counts from 1, so that an entry of zeros is a free slot.
struct Entry {
  uint32_t hash;
  uint32_t row;
};

void prefetch(std::span<const Entry> entries) {
  constexpr size_t kEntriesInCacheLine = 64 / sizeof(Entry);
  for (size_t at = 0; at < entries.size(); at += kEntriesInCacheLine)
    __builtin_prefetch(&entries[at]);
}

class KeySearch {
 public:
  KeySearch(std::vector<KeyColumn> keys, size_t rows, std::span<const uint8_t> counts)
      : keys_(std::move(keys)),
        rows_(rows),
        counts_(counts),
        blocks_((rows + kBlockRows - 1) / kBlockRows),
        partitions_(std::min(std::bit_ceil(rows / kPartitionRows), kMostPartitions)),
        entries_(rows),
        starts_(blocks_ * (partitions_ + 1)) {}

  RepeatedKeys run(Workers& workers) {
    std::vector<std::vector<uint64_t>> hashes(workers.size());
    workers.run(blocks_, [&](size_t block, int worker) { sort_block(block, hashes[worker]); });

    std::vector<std::vector<Entry>> tables(workers.size());
    std::vector<RepeatedKeys> found(partitions_);
    workers.run(partitions_, [&](size_t partition, int worker) {
      found[partition] = search_partition(partition, tables[worker]);
    });
    RepeatedKeys all;
    for (const RepeatedKeys& some : found) {
      all.listed.insert(all.listed.end(), some.listed.begin(), some.listed.end());
      all.count += some.count;
    }
    return all;
  }

 private:
  std::span<uint32_t> starts_in(size_t block) {
    return std::span(starts_).subspan(block * (partitions_ + 1), partitions_ + 1);
  }

  std::span<const Entry> entries_in(size_t block, size_t partition) {
    const std::span<uint32_t> starts = starts_in(block);
    return entries_.span().subspan(block * kBlockRows + starts[partition],
                                   starts[partition + 1] - starts[partition]);
  }

  // A counting sort, which keeps the rows of each partition in order.
  void sort_block(size_t block, std::vector<uint64_t>& hashes) {
    const size_t first = block * kBlockRows;
    hashes.assign(std::min(kBlockRows, rows_ - first), 0);
    for (const KeyColumn& key : keys_) key.mix_into(hashes, first);
    const auto for_each_row = [&, mask = partitions_ - 1, counts = counts_](auto visit) {
      for (size_t row = first; const uint64_t hash : hashes) {
        if (counts.empty() || counts[row] != 0) visit(hash >> 32 & mask, hash, row);
        ++row;
      }
    };
    const std::span<uint32_t> starts = starts_in(block);
    for_each_row([&](size_t partition, uint64_t, size_t) { ++starts[partition + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<uint32_t> next(starts.begin(), starts.end());
    Entry* sorted = entries_.data() + first;
    for_each_row([&](size_t partition, uint64_t hash, size_t row) {
      sorted[next[partition]++] = {static_cast<uint32_t>(hash), static_cast<uint32_t>(row + 1)};
    });
  }

  RepeatedKeys search_partition(size_t partition, std::vector<Entry>& table) {
    size_t size = 0;
    for (size_t block = 0; block < blocks_; ++block) size += entries_in(block, partition).size();
    table.clear();
    table.resize(std::bit_ceil(size * kSlotsPerEntry));
    const size_t mask = table.size() - 1;
    RepeatedKeys found;
    for (size_t block = 0; block < blocks_; ++block) {
      if (block + 1 < blocks_) prefetch(entries_in(block + 1, partition));
      for (const Entry entry : entries_in(block, partition)) {
        size_t slot = entry.hash & mask;
        while (table[slot].row != 0 && !same(table[slot], entry)) slot = (slot + 1) & mask;
        if (table[slot].row == 0) {
          table[slot] = entry;
        } else if (++found.count <= kListedMistakes) {
          found.listed.push_back({entry.row - 1, table[slot].row - 1});
        }
      }
    }
    return found;
  }

  bool same(Entry left, Entry right) const {
    return left.hash == right.hash && std::ranges::all_of(keys_, [&](const KeyColumn& key) {
             return key.same(left.row - 1, right.row - 1);
           });
  }

  std::vector<KeyColumn> keys_;
  size_t rows_;
  std::span<const uint8_t> counts_;
  size_t blocks_;
  size_t partitions_;
  Buffer<Entry> entries_;
  std::vector<uint32_t> starts_;
};

}  // namespace

RepeatedKeys find_repeated_keys(const TableSpec& spec, const TableData& data,
                                std::span<const uint8_t> counts, Workers& workers) {
  std::vector<KeyColumn> keys;
  for (size_t column = 0; column < spec.columns.size(); ++column) {
    if (spec.columns[column].key) keys.emplace_back(spec.columns[column], data.columns[column]);
  }
  if (keys.empty()) return {};
  return KeySearch(std::move(keys), data.rows, counts).run(workers);
}

}  // namespace tare::io
