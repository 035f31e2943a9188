// Every limit on what Tare accepts. Each is far above real use, and a message names it when passed.
// docs/trust.md lists them, and tests/trust keeps the two alike.
#pragma once

#include <cstddef>
#include <cstdint>

// WebAssembly runs on its host's stack, and a host with a small one lowers these.
#ifdef __EMSCRIPTEN__
#define TARE_DEPTH constinit
#else
#define TARE_DEPTH constexpr
#endif

namespace tare::limits {

inline constexpr size_t kSourceBytes = size_t{16} << 20;
// Syntax mistakes shown for one file; the rest are counted.
inline constexpr size_t kSyntaxMistakes = 200;
// Brackets, calls, `if`s and lists inside each other.
inline TARE_DEPTH int kNesting = 200;
// The height of one formula's tree, which a long `a + b + ...` adds to.
inline TARE_DEPTH int kFormulaDepth = 2'000;
// Definitions and calls that lead from one to the next.
inline TARE_DEPTH int kDefinitionDepth = 20'000;
// Operations in one formula once its functions are inlined, and the height of their tree.
inline constexpr size_t kInlinedSize = 200'000;
inline TARE_DEPTH int kInlinedDepth = 8'000;
// `for`s inside each other, and the parts of one key.
inline constexpr int kLoopDepth = 48;
// Items of a range, and rows of a generated table.
inline constexpr int64_t kRows = 1'000'000'000'000;
// Items of a list, or cells of a column, that must be held in memory.
inline constexpr int64_t kStoredItems = 1'000'000'000;
// One text, and one row of delimited text.
inline constexpr size_t kTextBytes = size_t{16} << 20;
// A workbook once it is unpacked, and the cells read for one table with the gaps in their rows.
inline constexpr size_t kWorkbookBytes = size_t{1} << 30;
inline constexpr size_t kSheetCells = 30'000'000;
// Lists and records inside each other in a file of records, such as JSON.
inline constexpr int kTreeDepth = 200;
// What a file's YAML aliases or Godot sub-resources stand for, if it were written out at each use.
inline constexpr size_t kAliasBytes = size_t{32} << 20;
// Dice in one roll, and sides on one die.
inline constexpr int64_t kDiceCount = 10'000;
inline constexpr int64_t kDiceSides = 1'000'000;
// Steps in one run of a sim, unless its `until` gives another limit, and the most that it may give.
inline constexpr int64_t kSteps = 100'000;
inline constexpr int64_t kGreatestStepLimit = 1'000'000'000;
inline constexpr int64_t kTrials = 10'000'000'000;
// States that `outcomes` follows at once, and ways that the draws of one step can fall.
inline constexpr size_t kLiveStates = 1'000'000;
// The values in all of those states.
inline constexpr size_t kLiveValues = 100'000'000;
// Members of one group in a sim.
inline constexpr int64_t kGroupMembers = 100'000;
// Options in one `equilibrium`.
inline constexpr int64_t kEquilibriumOptions = 2'000;
// Rows of a table whose `param` is fitted, and the numbers that one fit finds.
inline constexpr int64_t kFittedRows = 100'000;
inline constexpr int64_t kFittedNumbers = 2'000;
// The power of a measure, as in `tile^2`.
inline constexpr int kMeasurePower = 64;
// The work to find the exact odds of a roll: its sides times its dice to the power of 1.5.
inline constexpr int64_t kDiceOddsWork = 100'000'000;
// The same for other dice than plain ones, and for a picture of any, in multiplications.
inline constexpr int64_t kDiceTotalsWork = 2'000'000'000;
inline constexpr size_t kSweepCombinations = 1'000'000;
// Cells of a generated table that `diff` compares.
inline constexpr int64_t kComparedCells = 50'000'000;
// Cells that `generate` writes as data, and statements that it writes for one formula.
inline constexpr int64_t kGeneratedCells = 5'000'000;
inline constexpr int64_t kGeneratedStatements = 100'000;
inline constexpr int kThreads = 1'024;

}  // namespace tare::limits
