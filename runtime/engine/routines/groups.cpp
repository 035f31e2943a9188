// Lists and folds the items of each group, in passes that fetch each group's memory ahead of use.
#include "runtime/engine/routines/groups.h"

#include <algorithm>

#include "compiler/kernel/meaning.h"

namespace tare::routines {
namespace {

using kernel::Fold;

// The first three operands of both routines.
struct Grouping {
  explicit Grouping(const Lane& lane)
      : groups(lane.address(1), lane.word(0)), group_count(lane.word(2)) {}

  // Calls `visit(item, cell)`, in order, for each item that has a group, with that group's cell.
  template <class Item, class Visit>
  void for_each_member(Item* cells, Visit visit) const {
    for (size_t item = 0; item < groups.size(); ++item) {
      __builtin_prefetch(cells + group_ahead(item, kPrefetchDistance));
      if (groups[item] >= 0) visit(item, cells[groups[item]]);
    }
  }

  Word group_ahead(size_t item, size_t distance) const {
    return std::max<Word>(groups[std::min(item + distance, groups.size() - 1)], 0);
  }

  std::span<const Word> groups;
  size_t group_count;
};

template <Fold kFold>
void fold_with(const Lane& lane) {
  const Grouping grouping(lane);
  const auto* values = lane.address<double>(3);
  auto* totals = lane.allocate<double>(grouping.group_count + 1);
  std::fill_n(totals, grouping.group_count + 1, kernel::identity_of(kFold));
  grouping.for_each_member(totals, [values](size_t item, double& total) {
    total = kernel::combine(kFold, total, values[item]);
  });
  lane.give_address(totals);
}

}  // namespace

void list_members(const Lane& lane) {
  const Grouping grouping(lane);
  Word* starts = lane.allocate(grouping.group_count + 2);
  std::fill_n(starts, grouping.group_count + 2, 0);
  // Each group's cell holds its size, then its next free place, and so ends as the next one's
  // start.
  Word* cells = starts + 1;
  grouping.for_each_member(cells, [](size_t, Word& size) { ++size; });
  Word member_count = 0;
  for (size_t group = 0; group <= grouping.group_count; ++group) {
    member_count += std::exchange(cells[group], member_count);
  }
  Word* members = lane.allocate(member_count);
  grouping.for_each_member(cells, [&](size_t item, Word& place) {
    __builtin_prefetch(members + cells[grouping.group_ahead(item, kPrefetchDistance / 2)]);
    members[place++] = static_cast<Word>(item);
  });
  lane.give_address(starts);
  lane.give_address(members, 1);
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
