// The runtime routines that a kernel can call. Both engines call the same code for them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tare::kernel {

// Each entry is X(name, reach), and its comment gives (operands) -> results.
//
// A `list` is two words: the address of its items, and how many there are. Address 0 goes with a
// length of 0. An item is `stride` words, 1 unless said. A `text` is a code from the interner; 0 is
// "". A routine accepts any float, NaN included, and any valid list or text, since it may run for a
// lane whose value nobody reads. Lists given to routines hold no NaN unless nobody reads the
// result. "Equal" and "less" for floats are the language's tolerant ones.
// clang-format off
#define TARE_ROUTINES(X)                                                                           \
  /* (float) -> float. NaN in gives NaN out. */                                                    \
  X(Sin, Numbers) X(Cos, Numbers)                                                                  \
  /* (float, float) -> float. NaN in either gives NaN out. */                                      \
  X(Atan2, Numbers)                                                                                \
  /* (float sum, float a, float b) -> float, by `without_noise` */                                 \
  X(WithoutNoise, Numbers)                                                                         \
  /* (float) -> int that is the same for numbers that are the same as keys: `key_bits` */          \
  X(NumberKey, Numbers)                                                                            \
  /* (float count, float sides, float n) -> the exact chance that the dice total n or more */      \
  X(AtLeast, Memory)                                                                               \
  /* A count and sides are those of `Dice`, which need not be plain. All these are floats. */      \
  /* (count, sides, fraction) -> the least total that so many rolls stay within, or NaN */         \
  X(DicePercentile, Memory)                                                                        \
  /* (count, sides) -> (mean, variance, least, greatest) */                                        \
  X(DiceSummary, Memory)                                                                           \
  /* (count, sides, count, sides, int 1 to subtract) -> (count or NaN for too many, sides) */      \
  X(AddDice, Memory)                                                                               \
  /* (count, sides, target) -> (count or NaN unless they are plain, sides) */                      \
  X(Successes, Memory)                                                                             \
  /* (count, sides, int random bits) -> a total of dice that are not plain */                      \
  X(RollDice, Memory)                                                                              \
  /* (float n, float k) -> float; NaN unless both are whole, n is 0 or more, and it is finite */   \
  X(Choose, Memory)                                                                                \
  /* (list, int stride, int k, int index) -> list: that choice of k items, or an empty one */      \
  X(Combination, Memory)                                                                           \
  /* (text...) -> text */                                                                          \
  X(Concatenate, Memory)                                                                           \
  /* (text, text) -> bool. `TextLess` orders by code point. */                                     \
  X(Contains, Memory) X(StartsWith, Memory) X(EndsWith, Memory) X(TextLess, Memory)                \
  /* (text) -> text, by Unicode's rules */                                                         \
  X(Lower, Memory) X(Upper, Memory) X(Trim, Memory)                                                \
  /* (text) -> float count of characters */                                                        \
  X(TextLength, Memory)                                                                            \
  /* (text, text separator) -> list of text. "" has no pieces; separator "" splits characters. */  \
  X(Split, Memory)                                                                                 \
  /* (text) -> list of float. A `-` is a sign unless a digit, letter or `%` is just before it. */  \
  X(Numbers, Memory)                                                                               \
  /* (list of text, text separator) -> text */                                                     \
  X(Join, Memory)                                                                                  \
  /* (float, int decimals or -1, int 1 for a percent) -> text, by `show_value` */                  \
  X(ShowNumber, Memory)                                                                            \
  /* (float) -> text, by `exact_number` */                                                         \
  X(ExactNumber, Memory)                                                                           \
  /* (float count, float sides, float bonus) -> text, by `show_dice` */                            \
  X(ShowDice, Memory)                                                                              \
  /* (word...) -> address of a copy of the words */                                                \
  X(MakeList, Memory)                                                                              \
  /* (list, word...) -> address of the list with one more item, of that many words. The list */    \
  /* must be empty or come from `Append`, and is used up: room doubles at each power of two. */    \
  X(Append, Memory)                                                                                \
  /* The last operand of these three only keeps the call in its loop. */                           \
  /* (int words, word) -> address of room for that many words, which are not cleared */            \
  X(Reserve, Memory)                                                                               \
  /* (int words below, int zeros above, word) -> address of a sim's memory, cleared */             \
  X(BorrowMemory, Memory)                                                                          \
  /* (address of a sim's memory, word) -> address of a copy, which lasts as a list does */         \
  X(CopyMemory, Memory)                                                                            \
  /* (address from `BorrowMemory`) -> 0. Nothing may read it afterwards. */                        \
  X(ReturnMemory, Memory)                                                                          \
  /* (list) -> address of a sorted copy, least first */                                            \
  X(SortNumbers, WholeList) X(SortInts, WholeList) X(SortTexts, WholeList)                         \
  /* (list of float, float fraction) -> float; interpolates linearly. NaN if the list is empty */  \
  /* or the fraction is outside 0..1. Equal neighbours, infinite ones too, give that value. */     \
  X(Percentile, WholeList)                                                                         \
  /* The same for a sorted list that holds no NaN. */                                              \
  X(SortedPercentile, Memory)                                                                      \
  /* (list of float) -> (address of a sorted copy, address of a 0 and then, for each item of */    \
  /* the copy, the index of the first item of the list that is equal to it) */                     \
  X(MakeBands, WholeList)                                                                          \
  /* (sorted list of float, float x) -> int count of items that are less than or equal to x */     \
  X(CountUpTo, Memory)                                                                             \
  /* (sorted list of int, int x) -> int count of items that are less than x */                     \
  X(CountBelow, Memory)                                                                            \
  /* (list xs, list ys, float x) -> float; flat beyond the ends. The points may come in any */     \
  /* order. NaN if there are none, the lengths differ, or two points have equal xs. */             \
  X(Interpolate, WholeList)                                                                        \
  /* (list of float weights) -> list of their running totals, or an empty one if a weight is */    \
  /* negative or the total is 0 or infinite */                                                     \
  X(RunningWeights, WholeList)                                                                     \
  /* (those totals, float u in 0..1) -> float position from 1 of the first that passes u times */  \
  /* the last, or NaN if there are none */                                                         \
  X(PickPosition, Memory)                                                                          \
  /* (list of (float value, float weight), float fraction) -> the least value at which the */      \
  /* running weight reaches that fraction of the total, by the tolerant test. NaN as Percentile. */ \
  X(WeightedPercentile, WholeList)                                                                 \
  /* (list of (float a, float b, float payoff), float n) -> (address of n float weights, bool */   \
  /* whether there is no answer). Options count from 1. */                                         \
  X(Equilibrium, WholeList)                                                                        \
  /* (that list with its lowest payoffs, address of it with its highest, float n) -> addresses */  \
  /* of the n lowest and the n highest weights that payoffs between them were found to give. */    \
  X(EquilibriumBounds, WholeList)                                                                  \
  /* (address of an explorer, bool deep, the two sizes of `BorrowMemory`, captured word...) -> */  \
  /* (list of endings, int `OutcomesStatus`, int `OutcomesTail`). See `routines/outcomes.h`. */    \
  X(Outcomes, WholeList)                                                                           \
  /* (address of a batch, int lane, int place, ...) -> the way that this lane's path takes at */   \
  /* that place: (float p) -> bool; (float count, float sides) -> float total; (list of float */   \
  /* weights) -> float position from 1, or NaN as PickPosition. */                                 \
  X(ForkChance, WholeList) X(ForkRoll, WholeList) X(ForkPick, WholeList)                           \
  /* (list, int stride, int key words) -> list: the first item with each key, in order. An */      \
  /* item's key is its first words, compared bit for bit. */                                       \
  X(Distinct, WholeList)                                                                           \
  /* (int count, address of `count` bool bytes, address of `count` key words...) -> */             \
  /* (address of the dictionary, int group count, address of `count` int groups). Numbers each */  \
  /* distinct key from 0 in order of first sight. An item whose byte is 0 has no key, and its */   \
  /* group is -1. */                                                                               \
  X(MakeDictionary, WholeList)                                                                     \
  /* (int count, address of `count` lists' addresses, address of their lengths) -> the same, */    \
  /* with a group for each word of each list. That of a word repeated in its list is -1. */        \
  X(MakeListDictionary, WholeList)                                                                 \
  /* (address of a dictionary, key word...) -> int group, or -1 */                                 \
  X(FindGroup, Memory)                                                                             \
  /* (address of a dictionary, list of one-word keys) -> list of their groups, rising */           \
  X(FindGroups, Memory)                                                                            \
  /* (int count, address of `count` int groups, int group count) -> (address of starts, address */ \
  /* of members). Group g's items, in order, are members[starts[g]] up to members[starts[g+1]]. */ \
  /* Items of group -1 are left out, and there is one more group, empty, at the end. A last */     \
  /* operand, here and in `FoldGroups`, may be the address of how many groups each item has. */    \
  X(ListMembers, WholeList)                                                                        \
  /* (int count, address of groups, int group count, address of `count` floats, int Fold) -> */    \
  /* address of each group's fold, taken in item order; groups as for `ListMembers`. */            \
  X(FoldGroups, WholeList)                                                                         \
  /* (addresses of starts and members, int group count, addresses of float keys and of float */    \
  /* items, int Fold) -> (address of the members' keys, sorted within each group, two */           \
  /* addresses of folds). At starts[g] + g + n are those of g's first n items and of the rest. */  \
  X(RunningFolds, WholeList)                                                                       \
  /* (int total, int group) -> (bool whether it has been kept in this cycle, float) */             \
  X(RecallTotal, Memory)                                                                           \
  /* (int total, int group, float) -> that float, which is kept unless a cell is awaited */        \
  X(KeepTotal, Memory)                                                                             \
  /* (address, int count, int bytes per item (1 or 8), address of n bool bytes, n words) -> */     \
  /* address of a copy whose last n items are the words, but for those whose byte is 1. */         \
  X(ReplaceTail, WholeList)                                                                        \
  /* (int column, int row) -> bool true. Notes that a cell was read before it was worked out. */   \
  X(AwaitCell, WholeList)
// clang-format on

enum class Routine : uint8_t {
#define TARE_NAME(name, reach) name,
  TARE_ROUTINES(TARE_NAME)
#undef TARE_NAME
};

// What a routine touches: its operands alone, the evaluation's texts and lists, or a whole list.
enum class Reach : uint8_t { Numbers, Memory, WholeList };

constexpr Reach reach_of(Routine routine) {
  constexpr Reach kReaches[] = {
#define TARE_REACH(name, reach) Reach::reach,
      TARE_ROUTINES(TARE_REACH)
#undef TARE_REACH
  };
  return kReaches[static_cast<uint8_t>(routine)];
}

// Whether `Outcomes` left runs unfinished, and if so whether a deep search would take little time.
enum class OutcomesTail : uint8_t { None, Cheap, Costly };

// How the kernels of a sim that `Outcomes` follows lead to one another. Each is a passage: a
// stretch of it with few draws. One that leads to an earlier one closes a loop.
struct Route {
  static constexpr int kNextStep = -1;
  static constexpr int kEnded = -2;
  // Where its condition holds, and where not.
  std::array<int, 2> next{};
  std::array<size_t, 2> words{};  // how many it hands on to each
  bool reads_steps = true;        // if not, a state always leads to the same ones
};

struct Routes {
  std::vector<Route> passages;  // a run begins with the first
  int first_of_step = 0;
  size_t state_words = 0;
  bool keeps_lists = false;  // some word that is handed on points to one
  int64_t step_limit = 0;
};

// The length of each column of a passage's inputs.
inline constexpr size_t kExploredLanes = 256;

std::string_view name_of(Routine routine);

}  // namespace tare::kernel
