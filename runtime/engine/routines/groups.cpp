// Lists and folds the items of each group, in passes that fetch each group's memory ahead of use.
#include "runtime/engine/routines/groups.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "compiler/kernel/meaning.h"

namespace tare::routines {
namespace {

using kernel::Fold;

// The first three operands of both routines.
struct Grouping {
  // `lengths_operand` is the one that may follow the rest.
  Grouping(const Lane& lane, size_t lengths_operand)
      : count(static_cast<size_t>(lane.word(0))),
        groups(lane.address(1), count),
        group_count(lane.word(2)) {
    if (lane.operand_count() == lengths_operand) return;
    lengths = lane.address(lengths_operand);
    groups = {groups.data(),
              static_cast<size_t>(std::accumulate(lengths, lengths + count, Word{0}))};
  }

  // Calls `visit(item, place, cell)`, in order, for each group of each item, with its place in
  // `groups` and that group's cell.
  template <class Item, class Visit>
  void for_each_member(Item* cells, Visit visit) const {
    constexpr size_t kCachedGroups = 4096;
    const auto visit_place = [&, is_large = group_count > kCachedGroups](size_t item,
                                                                         size_t place) {
      if (is_large) __builtin_prefetch(cells + group_ahead(place, kPrefetchDistance));
      if (groups[place] >= 0) visit(item, place, cells[groups[place]]);
    };
    if (lengths == nullptr) {
      for (size_t item = 0; item < count; ++item) visit_place(item, item);
      return;
    }
    for (size_t item = 0, place = 0; item < count; ++item) {
      for (Word left = lengths[item]; left > 0; --left) visit_place(item, place++);
    }
  }

  Word group_ahead(size_t item, size_t distance) const {
    return std::max<Word>(groups[std::min(item + distance, groups.size() - 1)], 0);
  }

  size_t count;
  const Word* lengths = nullptr;
  std::span<const Word> groups;
  size_t group_count;
};

template <Fold kFold>
void fold_with(const Lane& lane) {
  const Grouping grouping(lane, 5);
  const auto* values = lane.address<double>(3);
  auto* totals = lane.allocate<double>(grouping.group_count + 1);
  std::fill_n(totals, grouping.group_count + 1, kernel::identity_of(kFold));
  grouping.for_each_member(totals, [values](size_t item, size_t, double& total) {
    total = kernel::combine(kFold, total, values[item]);
  });
  lane.give_address(totals);
}

}  // namespace

void list_members(const Lane& lane) {
  const Grouping grouping(lane, 3);
  Word* starts = lane.allocate(grouping.group_count + 2);
  std::fill_n(starts, grouping.group_count + 2, 0);
  // Each group's cell holds its size, then its next free place, and so ends as the next one's
  // start.
  Word* cells = starts + 1;
  grouping.for_each_member(cells, [](size_t, size_t, Word& size) { ++size; });
  Word member_count = 0;
  for (size_t group = 0; group <= grouping.group_count; ++group) {
    member_count += std::exchange(cells[group], member_count);
  }
  Word* members = lane.allocate(member_count);
  grouping.for_each_member(cells, [&](size_t item, size_t at, Word& place) {
    __builtin_prefetch(members + cells[grouping.group_ahead(at, kPrefetchDistance / 2)]);
    members[place++] = static_cast<Word>(item);
  });
  lane.give_address(starts);
  lane.give_address(members, 1);
}

void running_folds(const Lane& lane) {
  const Word* const starts = lane.address(0);
  const Word groups = lane.word(2) + 1;
  const auto fold = static_cast<Fold>(lane.word(5));
  auto* const keys = lane.allocate<double>(starts[groups]);
  auto* const leading = lane.allocate<double>(starts[groups] + groups);
  auto* const trailing = lane.allocate<double>(starts[groups] + groups);
  struct Member {
    double key;
    double item;
  };
  std::vector<Member> members;
  for (Word group = 0; group < groups; ++group) {
    members.clear();
    for (Word at = starts[group]; at < starts[group + 1]; ++at) {
      const Word member = lane.address(1)[at];
      members.push_back({lane.address<double>(3)[member], lane.address<double>(4)[member]});
    }
    if (!std::ranges::is_sorted(members, {}, &Member::key))
      std::ranges::stable_sort(members, {}, &Member::key);
    std::ranges::transform(members, keys + starts[group], &Member::key);
    double* const first = leading + starts[group] + group;
    double* const rest = trailing + starts[group] + group;
    first[0] = rest[members.size()] = kernel::identity_of(fold);
    for (size_t at = 0; at < members.size(); ++at)
      first[at + 1] = kernel::combine(fold, first[at], members[at].item);
    for (size_t at = members.size(); at-- > 0;)
      rest[at] = kernel::combine(fold, rest[at + 1], members[at].item);
  }
  lane.give_address(keys);
  lane.give_address(leading, 1);
  lane.give_address(trailing, 2);
}

void recall_total(const Lane& lane) {
  const auto& totals = lane.context().kept_totals;
  const auto kept = totals.find({lane.word(0), lane.word(1)});
  lane.give_bool(kept != totals.end());
  lane.give_word(kept == totals.end() ? 0 : std::bit_cast<Word>(kept->second), 1);
}

void keep_total(const Lane& lane) {
  if (lane.context().awaited.empty())
    lane.context().kept_totals[{lane.word(0), lane.word(1)}] = lane.number(2);
  lane.give_number(lane.number(2));
}

void fold_groups(const Lane& lane) {
  switch (static_cast<Fold>(lane.word(4))) {
    case Fold::Sum:
      return fold_with<Fold::Sum>(lane);
    case Fold::Product:
      return fold_with<Fold::Product>(lane);
    case Fold::Min:
      return fold_with<Fold::Min>(lane);
    case Fold::Max:
      return fold_with<Fold::Max>(lane);
  }
}

}  // namespace tare::routines
