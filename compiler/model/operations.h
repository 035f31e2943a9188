// The one table of the operations that checked formulas are made of.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tare {

// Each entry is X(operation, name, operands, trait, help). An operation with a name is written so
// in rules, and designers see its operands and help. Operands that must agree have one type.
// clang-format off
#define TARE_VALUE_OPS(X) \
  X(Error, "", "", None, "A mistake that was already reported.") \
  X(Constant, "", "", None, "`value`, in base measures.") \
  X(Variable, "", "", None, "Known by its address.") \
  X(Param, "", "", None, "Param `index`.") \
  X(Let, "", "", None, "Let `index`.") \
  X(Named, "", "value", None, "Shown as `name`: an inlined call, or a local `let`.") \
  X(Convert, "", "value", None, "The value as this node's type.") \
  X(MakeRecord, "", "field...", None, "A record.") \
  X(Field, "", "record", None, "Field `index`.")

#define TARE_CONTROL_OPS(X) \
  X(Require, "", "value, condition, message", None, \
    "The value, or without the condition a fault.") \
  X(Faulted, "", "value", None, "Whether it is a fault; never one itself.") \
  X(If, "", "condition, then, else", None, "Only the chosen side is needed.") \
  X(And, "", "a, b", None, "`b` is needed only if `a` is not false.") \
  X(Or, "", "a, b", None, "`b` is needed only if `a` is not true.") \
  X(Not, "", "a", None, "The opposite.") \
  X(Fallback, "", "value, otherwise", None, "`??`") \
  X(Present, "present", "x", None, "Whether `x` has a value, and so is not missing.")

#define TARE_COMPARISON_OPS(X) \
  X(Equal, "", "a, b", None, "`==`") \
  X(NotEqual, "", "a, b", None, "`!=`") \
  X(Less, "", "a, b", None, "`<`") \
  X(LessEqual, "", "a, b", None, "`<=`") \
  X(Greater, "", "a, b", None, "`>`") \
  X(GreaterEqual, "", "a, b", None, "`>=`") \
  X(Between, "", "value, low, high", None, "Both ends count.") \
  X(Within, "", "value, tolerance, target", None, "A percentage is a share of the target.")

#define TARE_ARITHMETIC_OPS(X) \
  X(Add, "+", "a, b", Operator, "Dice take a bonus, or other dice.") \
  X(Subtract, "-", "a, b", Operator, "Likewise.") \
  X(Multiply, "*", "a, b", Operator, "The product.") \
  X(Divide, "/", "a, b", Operator, "Infinite if only `b` is 0.") \
  X(Power, "^", "a, b", Operator, "A negative base needs a whole exponent.") \
  X(Negate, "", "a", None, "`-a`") \
  X(Abs, "abs", "x", KeepsMeasure, "`x` without its sign.") \
  X(Sign, "sign", "x", DropsMeasure, "-1, 0 or 1, as `x` is below, at or above zero.") \
  X(Min, "min", "a, b", None, "The least of several values, of one list, or of a roll of dice.") \
  X(Max, "max", "a, b", None, \
    "The greatest of several values, of one list, or of a roll of dice.") \
  X(Clamp, "clamp", "x, low, high", None, "`x`, kept from `low` to `high`.") \
  X(Mod, "mod", "a, b", KeepsMeasure, "The remainder of `a / b`, with the sign of `b`.") \
  X(Sqrt, "sqrt", "x", None, "The square root.") \
  X(Exp, "exp", "x", PlainNumbers, "e to the power `x`.") \
  X(Log, "log", "x", PlainNumbers, "The logarithm to base e.") \
  X(Log2, "log2", "x", PlainNumbers, "The logarithm to base 2.") \
  X(Log10, "log10", "x", PlainNumbers, "The logarithm to base 10.") \
  X(Sin, "sin", "x", PlainNumbers, "The sine of an angle in radians.") \
  X(Cos, "cos", "x", PlainNumbers, "The cosine of an angle in radians.") \
  X(Atan2, "atan2", "y, x", DropsMeasure, "The angle to the point, in radians.") \
  X(Float32, "float32", "x", KeepsMeasure, "`x` as a 32-bit float would hold it.") \
  X(Floor, "floor", "x, step", Rounds, "Rounds down, to a multiple of `step` if one is given.") \
  X(Ceil, "ceil", "x, step", Rounds, "Rounds up, to a multiple of `step` if one is given.") \
  X(Round, "round", "x, step", Rounds, \
    "Rounds to the nearest, with halves away from zero; to a multiple of `step` if one is " \
    "given.") \
  X(Trunc, "trunc", "x, step", Rounds, \
    "Rounds towards zero, to a multiple of `step` if one is given.") \
  X(RawFloor, "raw_floor", "x, step", Rounds, \
    "Rounds down as a game's code does, with no allowance for tiny errors.") \
  X(RawCeil, "raw_ceil", "x, step", Rounds, \
    "Rounds up as a game's code does, with no allowance for tiny errors.") \
  X(RoundEven, "round_even", "x, step", Rounds, \
    "Rounds to the nearest, with halves to the even side.")

#define TARE_DICE_OPS(X) \
  X(MakeDice, "dice", "count, sides, bonus", None, \
    "Dice made from numbers. The bonus may be left out.") \
  X(DiceMean, "", "dice", None, "Of one roll.") \
  X(DiceMin, "", "dice", None, "Of one roll.") \
  X(DiceMax, "", "dice", None, "Of one roll.") \
  X(DiceVariance, "", "dice", None, "Of one roll.") \
  X(DicePercentile, "", "dice, fraction", None, "The least total that so many rolls stay within.") \
  X(DicePart, "", "dice", None, "By `index`: the count, the sides or the bonus.") \
  X(Successes, "successes", "10d10, 8", None, \
    "Dice that count how many of these dice reach that number.") \
  X(AtLeast, "at_least", "dice, amount", None, "The exact chance of rolling that amount or more.")

#define TARE_TEXT_OPS(X) \
  X(Concatenate, "", "text...", None, "One after another.") \
  X(Show, "", "value", None, "A number or dice as `run` shows it, without its measure.") \
  X(ExactText, "", "number", None, "With every digit.") \
  X(Join, "", "list, separator", None, "The texts as one.") \
  X(Contains, "contains", "text, part", None, "Whether the part is somewhere in the text.") \
  X(StartsWith, "starts_with", "text, start", None, "Whether the text starts that way.") \
  X(EndsWith, "ends_with", "text, end", None, "Whether the text ends that way.") \
  X(Lower, "lower", "text", None, "The text in small letters.") \
  X(Upper, "upper", "text", None, "The text in capitals.") \
  X(Trim, "trim", "text", None, "The text without spaces at its ends.") \
  X(TextLength, "", "text", None, "In characters.") \
  X(Split, "split", "text, separator", None, "The list of the pieces between the separators.") \
  X(Numbers, "numbers", "text", None, "The list of the numbers in a text.")

#define TARE_LIST_OPS(X) \
  X(MakeList, "", "item...", None, "A list.") \
  X(Range, "", "first, last", None, "The whole numbers between them.") \
  X(Each, "", "variable, list, filter, item, position", None, \
    "A comprehension. Draws depend on the variable for the item's position, which only a sim " \
    "has.") \
  X(EachOf, "", "variable, list, filter, items, position", None, \
    "The same, with a list for each turn.") \
  X(Rows, "", "", None, "Every row of `table`.") \
  X(Members, "", "records, words before", None, \
    "A group: its fixed fields, each with its position and address.") \
  X(Combinations, "combinations", "list, k", None, \
    "Each way to choose `k` of the items, as a list in their order.") \
  X(Choose, "choose", "n, k", None, "How many ways there are to choose `k` things out of `n`.") \
  X(Weighed, "", "list", None, "A record of each item that is present, and its weight among runs.") \
  X(First, "", "list", None, "Cut to `index` items.") \
  X(Item, "", "list, position", MayFindNothing, "Counted from 1.") \
  X(Length, "length", "list", None, \
    "How many items a list has, or how many characters a text has.") \
  X(Rank, "rank", "x, list", None, "The place of `x` in the list: 1 for the greatest.") \
  X(Interpolate, "interpolate", "xs, ys, x", None, \
    "The height at `x` of straight lines through the points, level beyond both ends.") \
  X(Lookup, "", "numbers, x, list", MayFindNothing, \
    "The list's item for the greatest number up to x.")

// Over a list, leaving out what is missing.
#define TARE_AGGREGATE_OPS(X) \
  X(Sum, "sum", "list", None, "The items added up.") \
  X(Product, "product", "list", None, "The items multiplied together.") \
  X(Count, "count", "list", None, \
    "How many items are not missing. To count what is true, use `where`.") \
  X(Mean, "mean", "list", MayFindNothing, "The average of a list, or of a roll of dice.") \
  X(Least, "", "list", MayFindNothing, "`min` of a list.") \
  X(Greatest, "", "list", MayFindNothing, "`max` of a list.") \
  X(Variance, "variance", "list", MayFindNothing, \
    "The spread of a list, dividing by the number of items, or of a roll of dice.") \
  X(Percentile, "percentile", "list, 90%", MayFindNothing, \
    "The value that far up the sorted list, or the rolls of dice.") \
  X(Margin, "margin", "fights.won", MayFindNothing, \
    "How far off a share or a mean of trials or rows may be, with 95% confidence.") \
  X(Any, "any", "list", None, "Whether at least one item is true.") \
  X(All, "all", "list", None, "Whether every item is true.") \
  X(Sort, "sort", "list", None, "The items from least to greatest.") \
  X(Distinct, "distinct", "list", None, "The list without repeats or missing values.")

#define TARE_ROW_OPS(X) \
  X(Column, "", "row", None, "Column `index` of `table`.") \
  X(Find, "", "key...", MayFindNothing, "The row of `table`.") \
  X(Position, "position", "row", None, "The row's place in its table, from 1.") \
  X(Previous, "previous", "row", None, "The row before this one; missing at the start.") \
  X(Next, "next", "row", None, "The row after this one; missing at the end.") \
  X(SourceCell, "", "row", None, \
    "An input cell as its source or a knob gives it, before `unit`s are filled in.") \
  X(IsSet, "", "", None, \
    "Whether a knob sets column `index` of the `table`'s unit whose number is `value`.")

// `index` is a hash of the place. After the inputs come the trial, the step, and the position in each
// comprehension around the draw. `Pick` takes a list of weights, and gives a position in it.
#define TARE_DRAW_OPS(X) \
  X(Chance, "chance", "30%", None, "Inside a `sim`, true that share of the time.") \
  X(Roll, "roll", "2d6", None, "Inside a `sim`, a new roll of the dice.") \
  X(Uniform, "uniform", "low, high", None, \
    "Inside a `sim`, any number from `low` to `high`, all equally likely.") \
  X(Pick, "pick", "d.weight for d in drops", None, \
    "Inside a `sim`, one row or item, drawn by its weight.")

// What a sim's statements become. They mean the same as if `WriteField` made a copy, but no memory
// is read after the next is made of it: what was needed has been given a variable by then.
#define TARE_STATEMENT_OPS(X) \
  X(Sequence, "", "variable, value, ..., result", None, "Each variable holds for all that follows.") \
  X(Repeat, "", "RepeatOperand...", None, \
    "A record after a turn for each item. If it writes, its last field is the memory.") \
  X(ReadField, "", "memory, member", None, "Changing field `index`.") \
  X(WriteField, "", "memory, member, value", None, "The memory with that field changed.")

// Those that run a sim have the operands of `SimOperand`, and `index` is the limit on steps.
#define TARE_SIM_OPS(X) \
  X(Simulate, "", "SimOperand...", RunsSim, "The result of one run.") \
  X(Trace, "trace", "duel(a, b)", RunsSim, \
    "The state of a `sim` at each step of its first trial.") \
  X(History, "", "SimOperand...", RunsSim, \
    "The result as it stood after each step, of up to `kHorizon`; missing for a fault.") \
  X(Outcomes, "outcomes", "duel(a, b)", RunsSim, \
    "Every way that a `sim` can end, with its exact chance.") \
  X(Trials, "", "n", None, "The numbers of that many trials, from 1.") \
  X(TooClose, "", "condition", None, \
    "Whether it could come out the other way within its sampled values' margins.") \
  X(Equilibrium, "", "payoffs, options", None, \
    "From records of two positions and a number, the weight of each option.")

#define TARE_FAMILIES(X) \
  X(Value, TARE_VALUE_OPS) \
  X(Control, TARE_CONTROL_OPS) \
  X(Comparison, TARE_COMPARISON_OPS) \
  X(Arithmetic, TARE_ARITHMETIC_OPS) \
  X(Dice, TARE_DICE_OPS) \
  X(Text, TARE_TEXT_OPS) \
  X(List, TARE_LIST_OPS) \
  X(Aggregate, TARE_AGGREGATE_OPS) \
  X(Row, TARE_ROW_OPS) \
  X(Draw, TARE_DRAW_OPS) \
  X(Statement, TARE_STATEMENT_OPS) \
  X(Sim, TARE_SIM_OPS)
// clang-format on

enum class Op : uint8_t {
#define TARE_OP(op, ...) op,
#define TARE_FAMILY(family, OPS) OPS(TARE_OP)
  TARE_FAMILIES(TARE_FAMILY)
#undef TARE_FAMILY
#undef TARE_OP
};

enum class Family : uint8_t {
#define TARE_FAMILY(family, OPS) family,
  TARE_FAMILIES(TARE_FAMILY)
#undef TARE_FAMILY
};

// `AggregateOp` and the like hold one family each, so that a switch over one must name all of its
// operations, and a new one does not build until it has its case.
#define TARE_OP(op, ...) op = static_cast<uint8_t>(Op::op),
#define TARE_FAMILY(family, OPS) enum class family##Op : uint8_t{OPS(TARE_OP)};
TARE_FAMILIES(TARE_FAMILY)
#undef TARE_FAMILY
#undef TARE_OP

enum class Trait : uint8_t {
  None,
  Operator,  // its name stands between its operands
  // These four are all that the checker needs to know of a function of numbers.
  PlainNumbers,
  KeepsMeasure,
  DropsMeasure,
  Rounds,  // the step may be left out
  MayFindNothing,
  RunsSim,
};

struct Operation {
  Op op;
  Family family;
  std::string_view name;
  std::string_view operands;
  Trait trait;
  std::string_view help;
};

// In the order of `Op`.
std::span<const Operation> operations();
inline const Operation& operation(Op op) { return operations()[static_cast<size_t>(op)]; }
inline Family family_of(Op op) { return operation(op).family; }
inline Trait trait_of(Op op) { return operation(op).trait; }

}  // namespace tare
