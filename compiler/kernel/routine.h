// The runtime routines that a kernel can call. Both engines call the same code for them.
#pragma once

#include <cstdint>
#include <string_view>

namespace tare::kernel {

// Each comment gives (operands) -> results.
//
// A `list` is two words: the address of its items, and how many there are. Address 0 goes with a
// length of 0. An item is `stride` words, 1 unless said. A `text` is a code from the interner; 0 is
// "". A routine accepts any float, NaN included, and any valid list or text, since it may run for a
// lane whose value nobody reads. Lists given to routines hold no NaN unless nobody reads the
// result. "Equal" and "less" for floats are the language's tolerant ones.
// clang-format off
#define TARE_ROUTINES(X)                                                                           \
  /* (float) -> float. NaN in gives NaN out. */                                                    \
  X(Sin) X(Cos)                                                                                    \
  /* (float, float) -> float. NaN in either gives NaN out. */                                      \
  X(Atan2)                                                                                         \
  /* (float sum, float a, float b) -> float, by `without_noise` */                                 \
  X(WithoutNoise)                                                                                  \
  /* (float) -> int that is the same for numbers that are the same as keys: `key_bits` */          \
  X(NumberKey)                                                                                     \
  /* (float count, float sides, float n) -> the exact chance that the dice total n or more */      \
  X(AtLeast)                                                                                       \
  /* (text...) -> text */                                                                          \
  X(Concatenate)                                                                                   \
  /* (text, text) -> bool. `TextLess` orders by code point. */                                     \
  X(Contains) X(StartsWith) X(EndsWith) X(TextLess)                                                \
  /* (text) -> text, by Unicode's rules */                                                         \
  X(Lower) X(Upper) X(Trim)                                                                        \
  /* (text) -> float count of characters */                                                        \
  X(TextLength)                                                                                    \
  /* (text, text separator) -> list of text. "" has no pieces; separator "" splits characters. */  \
  X(Split)                                                                                         \
  /* (text) -> list of float. A `-` is a sign unless a digit, letter or `%` is just before it. */  \
  X(Numbers)                                                                                       \
  /* (list of text, text separator) -> text */                                                     \
  X(Join)                                                                                          \
  /* (float, int decimals or -1, int 1 for a percent) -> text, by `show_value` */                  \
  X(ShowNumber)                                                                                    \
  /* (float) -> text, by `exact_number` */                                                         \
  X(ExactNumber)                                                                                   \
  /* (float count, float sides, float bonus) -> text, by `show_dice` */                            \
  X(ShowDice)                                                                                      \
  /* (word...) -> address of a copy of the words */                                                \
  X(MakeList)                                                                                      \
  /* (list, word...) -> address of the list with one more item, of that many words. The list   */  \
  /* must be empty or come from `Append`, and is used up: room doubles at each power of two.   */  \
  X(Append)                                                                                        \
  /* (list) -> address of a sorted copy, least first */                                            \
  X(SortNumbers) X(SortInts) X(SortTexts)                                                          \
  /* (list of float, float fraction) -> float; interpolates linearly. NaN if the list is empty */  \
  /* or the fraction is outside 0..1. Equal neighbours, infinite ones too, give that value.    */  \
  X(Percentile)                                                                                    \
  /* (list of float) -> (address of a sorted copy, address of a 0 and then, for each item of   */  \
  /* the copy, the index of the first item of the list that is equal to it)                    */  \
  X(MakeBands)                                                                                     \
  /* (sorted list of float, float x) -> int count of items that are less than or equal to x */     \
  X(CountUpTo)                                                                                     \
  /* (sorted list of int, int x) -> int count of items that are less than x */                     \
  X(CountBelow)                                                                                    \
  /* (list xs, list ys, float x) -> float; flat beyond the ends. The points may come in any    */  \
  /* order. NaN if there are none, the lengths differ, or two points have equal xs.            */  \
  X(Interpolate)                                                                                   \
  /* (list of float weights, float u in 0..1) -> float position from 1 at which the running    */  \
  /* total passes u times the total. NaN if a weight is negative or the total is 0 or infinite.*/  \
  X(PickPosition)                                                                                  \
  /* (list of (float value, float weight), float fraction) -> the least value at which the     */  \
  /* running weight reaches that fraction of the total, by the tolerant test. NaN as Percentile.*/ \
  X(WeightedPercentile)                                                                            \
  /* (list of (float a, float b, float payoff), float n) -> (address of n float weights, bool   */ \
  /* whether there is no answer). Options count from 1.                                        */  \
  X(Equilibrium)                                                                                   \
  /* (that list with its lowest payoffs, address of it with its highest, float n) -> addresses  */ \
  /* of the n lowest and the n highest weights that payoffs between them were found to give.    */ \
  X(EquilibriumBounds)                                                                             \
  /* (address of an explorer, bool deep, captured word...) -> (list of endings, int             */ \
  /* `OutcomesStatus`, int `OutcomesTail`). See `runtime/engine/routines/outcomes.h`.                  */ \
  X(Outcomes)                                                                                      \
  /* (address of a batch, int lane, int place, ...) -> the way that this lane's path takes at  */  \
  /* that place: (float p) -> bool; (float count, float sides) -> float total; (list of float  */  \
  /* weights) -> float position from 1, or NaN as PickPosition.                                */  \
  X(ForkChance) X(ForkRoll) X(ForkPick)                                                            \
  /* (list, int stride, int key words) -> list: the first item with each key, in order. An     */  \
  /* item's key is its first words, compared bit for bit.                                      */  \
  X(Distinct)                                                                                      \
  /* (int count, address of `count` bool bytes, address of `count` key words...) ->            */  \
  /* (address of the dictionary, int group count, address of `count` int groups). Numbers each */  \
  /* distinct key from 0 in order of first sight. An item whose byte is 0 has no key, and its  */  \
  /* group is -1.                                                                              */  \
  X(MakeDictionary)                                                                                \
  /* (address of a dictionary, key word...) -> int group, or -1 */                                 \
  X(FindGroup)                                                                                     \
  /* (int count, address of `count` int groups, int group count) -> (address of starts, address */ \
  /* of members). Group g's items, in order, are members[starts[g]] up to members[starts[g+1]]. */ \
  /* Items of group -1 are left out, and there is one more group, empty, at the end.            */ \
  X(ListMembers)                                                                                   \
  /* (int count, address of groups, int group count, address of `count` floats, int Fold) ->   */  \
  /* address of each group's fold, taken in item order; groups as for `ListMembers`.           */  \
  X(FoldGroups)                                                                                    \
  /* (address, int count, int bytes per item (1 or 8), address of n bool bytes, n words) ->    */  \
  /* address of a copy whose last n items are the words, but for those whose byte is 1.        */  \
  X(ReplaceTail)                                                                                   \
  /* (int column, int row) -> bool true. Notes that a cell was read before it was worked out. */   \
  X(AwaitCell)
// clang-format on

enum class Routine : uint8_t {
#define TARE_NAME(name) name,
  TARE_ROUTINES(TARE_NAME)
#undef TARE_NAME
};

// Whether `Outcomes` left runs unfinished, and if so whether a deep search would take little time.
enum class OutcomesTail : uint8_t { None, Cheap, Costly };

std::string_view name_of(Routine routine);

}  // namespace tare::kernel
