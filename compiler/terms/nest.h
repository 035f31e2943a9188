// The loops and filters of a comprehension, and the terms that fold or collect over them.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "compiler/terms/graph.h"

namespace tare::plan {

// One side of an `==` whose values are equal exactly when their words are.
struct EqualitySide {
  Term word = nullptr;
  Term usable = nullptr;
  Term fault = nullptr;

  uint64_t free() const { return word->free | usable->free | fault->free; }
};

struct Equality {
  EqualitySide left;
  EqualitySide right;
  // If set, every word is below this and not negative, so it can number a group as it is.
  Term domain = nullptr;
};

// The other comparisons that need no search. `Unmatched` is `Unequal`, but also holds where a side
// is missing. The sides of the last two are floats.
enum class Relation : uint8_t { Unequal, Unmatched, Less, LessEqual };

struct Comparison {
  Relation relation = Relation::Unequal;
  Equality sides;
};

// `value in list`. The word of `list` is the address of `length` words like that of `value`.
struct Membership {
  EqualitySide value;
  EqualitySide list;
  Term length = nullptr;
  // If set, `value` differs for each `row` below `rows`.
  Term row = nullptr;
  Term rows = nullptr;

  uint64_t list_free() const { return list.free() | length->free; }
};

// A loop's items sorted into groups by a key, and the one group that it is to visit.
struct Index {
  Term groups = nullptr;
  Term group_count = nullptr;
  Term group = nullptr;  // `group_count` for none
  // If not, `group` is a row that other terms may read cells of, so it must stay in its table.
  bool may_be_none = true;
  // If set, the address of how many of `groups` each item has. Otherwise each has one.
  Term lengths = nullptr;
};

// A loop if `count` is set, otherwise a filter.
struct Step {
  int level = 0;
  Term count = nullptr;
  bool unrolled = false;
  // It may be far longer than any table, so it must not run where its result is not needed.
  bool unbounded = false;
  bool sampled = false;  // its turns are trials
  // If set, what its variable stands for at each turn, and the same in the opposite order.
  Term forwards = nullptr;
  Term backwards = nullptr;
  // Set by `use_indexes`: the loop visits one item, or one group. The `assumed` are then true.
  Term pinned = nullptr;
  std::optional<Index> index;
  std::vector<Term> assumed;

  Term holds = nullptr;
  Term fault = nullptr;
  // What more is known of `holds`. With `alternatives`, it holds where one of them does.
  std::optional<Equality> equality;
  std::optional<Comparison> comparison;
  std::optional<Membership> membership;
  std::vector<Step> alternatives;
  // If set, whether another sample could turn `holds`.
  Term too_close = nullptr;

  bool is_loop() const { return count != nullptr; }
};

struct Nest {
  // What must hold for the comprehension to be needed at all.
  std::vector<Term> guards;
  std::vector<Step> steps;
  // The outermost loop may be a stage of its own, whose sums go in blocks.
  bool in_blocks = false;
  // If set, variable 0 is below this, so trials can be a stage with a segment for each of its
  // values.
  Term segments = nullptr;
};

// Makes each loop that is filtered by `==` or `in` with something from outside it visit only the
// items that match.
void use_indexes(Graph& graph, Nest& nest);

// Tests each filter outside the loops that it does not read, as far as that hides no fault.
void hoist_filters(Nest& nest);

// `item` where the filters hold, NaN where one is a fault, and elsewhere what changes no fold.
Term filtered(Graph& graph, std::span<const Step> filters, kernel::Fold fold, Term item);

// One step of a fold, as `kernel::combine` takes it.
Term combined(Graph& graph, kernel::Fold fold, Term total, Term item);

// NaN if a filter is a fault, or `item` is NaN where the filters hold.
Term fold_over(Graph& graph, const Nest& nest, kernel::Fold fold, Term item);

// Values that each item changes in turn, with no list in memory.
struct Scan {
  using Values = std::vector<Term>;
  Values initial;
  std::function<Values(const Values&)> next;
  std::function<Term(const Values&)> is_done;
};
// Their last values, then whether a filter on the way was a fault.
std::vector<Term> scan_over(Graph& graph, const Nest& nest, const Scan& scan);

struct Collected {
  Term address = nullptr;
  Term length = nullptr;
  Term fault = nullptr;
};

struct CollectedItem {
  std::vector<Term> words;  // none is a bool
  Term fault = nullptr;
  bool holds_lists = false;
  bool may_drop_repeats = false;  // of the first word
};

inline constexpr Word kNoLimit = std::numeric_limits<Word>::max();

// The list of the first `limit` items.
Collected collect_over(Graph& graph, const Nest& nest, const CollectedItem& item, Word limit);

// If `terms` depend on the outer rows only through the group that `nest` visits, works them out
// once for each group and returns true.
bool share_by_group(Graph& graph, const Nest& nest, std::vector<Term>& terms);

// Those of `guards` that can be tested outside every loop that a term with `free` stands outside
// of.
Term guard_for(Graph& graph, const std::vector<Term>& guards, uint64_t free);

}  // namespace tare::plan
