// Sorts by unsigned keys, which put even NaN in a strict order and let long lists sort by radix.
#include "runtime/engine/routines/sort.h"

#include <algorithm>
#include <array>
#include <deque>
#include <vector>

#include "support/values/tolerance.h"

namespace tare::routines {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;
constexpr int kDigitBits = 8;
constexpr size_t kDigitValues = size_t{1} << kDigitBits;
constexpr size_t kLeastRadixItems = 512;
constexpr size_t kItemsPerTask = size_t{1} << 17;

// Moves the items to `sorted`, in stable order of `digit`.
template <class Item, class Digit>
void sort_by_digit(std::span<const Item> items, Item* sorted, Digit digit, Workers* workers) {
  const size_t tasks = workers == nullptr ? 1 : items.size() / kItemsPerTask + 1;
  std::vector<std::array<size_t, kDigitValues>> places(tasks);
  const auto for_each_item = [&](auto visit) {
    const auto run_task = [&](size_t task, int /*worker*/) {
      std::array<size_t, kDigitValues> local = places[task];
      const uint64_t count = items.size();
      const size_t begin = count * task / tasks;
      for (const Item& item : items.subspan(begin, count * (task + 1) / tasks - begin)) {
        visit(item, local[digit(item)]++);
      }
      places[task] = local;
    };
    tasks == 1 ? run_task(0, 0) : workers->run(tasks, run_task);
  };

  for_each_item([](const Item&, size_t) {});
  size_t next = 0;
  for (size_t value = 0; value < kDigitValues; ++value) {
    for (auto& counts : places) next += std::exchange(counts[value], next);
  }
  for_each_item([sorted](const Item& item, size_t place) { sorted[place] = item; });
}

template <class Item, class Key>
void sort_by_key(std::span<Item> items, Key key, Workers* workers) {
  if (items.size() < kLeastRadixItems) {
    std::ranges::sort(items, {}, key);
    return;
  }
  uint64_t varying = 0;
  for (const Item& item : items) varying |= key(item) ^ key(items[0]);

  Buffer<Item> spare(items.size());
  Item* from = items.data();
  Item* to = spare.data();
  while (varying != 0) {
    const int shift = std::countr_zero(varying);
    const auto digit = [key, shift](const Item& item) {
      return (key(item) >> shift) % kDigitValues;
    };
    sort_by_digit<Item>({from, items.size()}, to, digit, workers);
    std::swap(from, to);
    varying &= ~(uint64_t{kDigitValues - 1} << shift);
  }
  if (from != items.data()) std::copy_n(from, items.size(), items.data());
}

template <class Key>
void give_sorted(const Lane& lane, Key key) {
  const std::span<const Word> items = lane.list(0);
  Word* sorted = lane.allocate(items.size());
  std::ranges::copy(items, sorted);
  sort_by_key(std::span(sorted, items.size()), key, lane.context().workers);
  lane.give_address(sorted);
}

// The bits of a negative float grow as it falls, so all of them are flipped.
uint64_t float_key(Word bits) { return bits ^ (static_cast<uint64_t>(bits >> 63) | kSignBit); }

struct PlacedNumber {
  double value;
  Word index;
};

// Texts are sorted some bytes at a time, and only those that tie are read further.
struct KeyedText {
  uint64_t key;
  Word code;
};

constexpr size_t kKeyBytes = 7;

// The bytes from `offset` on, then how many are left, which is `kKeyBytes + 1` if the text goes on.
uint64_t text_key(std::string_view text, size_t offset) {
  text.remove_prefix(offset);
  uint64_t key = 0;
  for (size_t at = 0; at < kKeyBytes; ++at) {
    key = key << 8 | (at < text.size() ? static_cast<uint8_t>(text[at]) : 0);
  }
  return key << 8 | std::min(text.size(), kKeyBytes + 1);
}

void sort_keyed_texts(std::span<KeyedText> all, const RoutineContext& context) {
  std::vector<std::pair<std::span<KeyedText>, size_t>> ties = {{all, 0}};
  while (!ties.empty()) {
    const auto [texts, offset] = ties.back();
    ties.pop_back();
    for (KeyedText& text : texts) text.key = text_key(context.texts->text(text.code), offset);
    sort_by_key(texts, [](const KeyedText& text) { return text.key; }, context.workers);
    for (size_t begin = 0, end = 0; begin < texts.size(); begin = end) {
      // Different texts with one key both go on.
      bool differ = false;
      for (; end < texts.size() && texts[end].key == texts[begin].key; ++end) {
        differ = differ || texts[end].code != texts[begin].code;
      }
      if (differ) ties.emplace_back(texts.subspan(begin, end - begin), offset + kKeyBytes);
    }
  }
}

}  // namespace

void sort_numbers(const Lane& lane) {
  give_sorted(lane, [](Word bits) { return float_key(bits); });
}

void sort_ints(const Lane& lane) {
  give_sorted(lane, [](Word word) { return static_cast<uint64_t>(word) ^ kSignBit; });
}

void sort_texts(const Lane& lane) {
  const std::span<const Word> codes = lane.list(0);
  Buffer<KeyedText> texts(codes.size());
  for (size_t index = 0; index < codes.size(); ++index) texts[index].code = codes[index];
  sort_keyed_texts(texts.span(), lane.context());
  Word* sorted = lane.allocate(codes.size());
  std::ranges::transform(texts.span(), sorted, &KeyedText::code);
  lane.give_address(sorted);
}

void make_bands(const Lane& lane) {
  const std::span<const double> numbers = lane.list<double>(0);
  Buffer<PlacedNumber> items(numbers.size());
  for (size_t at = 0; at < numbers.size(); ++at) items[at] = {numbers[at], static_cast<Word>(at)};
  sort_by_key(
      items.span(),
      [](const PlacedNumber& item) { return float_key(std::bit_cast<Word>(item.value)); },
      lane.context().workers);

  auto* const sorted = lane.allocate<double>(items.size());
  Word* const firsts = lane.allocate(items.size() + 1);
  firsts[0] = 0;
  // Equal numbers are a window that only moves up. These may yet be the first in it.
  std::deque<size_t> candidates;
  for (size_t at = 0, ahead = 0; at < items.size(); ++at) {
    sorted[at] = items[at].value;
    const auto is_equal = [&](size_t other) {
      return nearly_equal(items[other].value, sorted[at]);
    };
    for (; ahead < items.size() && (ahead == at || is_equal(ahead)); ++ahead) {
      while (!candidates.empty() && items[candidates.back()].index > items[ahead].index)
        candidates.pop_back();
      candidates.push_back(ahead);
    }
    while (candidates.front() < at && !is_equal(candidates.front())) candidates.pop_front();
    firsts[at + 1] = items[candidates.front()].index;
  }
  lane.give_address(sorted);
  lane.give_address(firsts, 1);
}

}  // namespace tare::routines
