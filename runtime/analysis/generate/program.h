// What a generated file holds, in any language: its routines, and what is known of their values.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/analysis/generate/data.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::generate {

// The digits of the largest number and the smallest, and of the whole numbers that add up exactly.
inline constexpr double kLargestDigits = 308.25;
inline constexpr double kSmallestDigits = 324;
inline constexpr double kWholeDigits = 15.9;

// Of a value, or of a list's items. They decide where a plain operator does what Tare does.
//
// In generated code, arithmetic that has no answer gives NaN, and a result that is too large to
// hold gives the largest float. Both become a fault where something other than arithmetic meets
// them. Any other fault is raised at once.
struct Facts {
  bool raises = false;
  bool undefined = false;  // or it may be a negative zero
  bool overflowed = false;
  bool inexact = false;  // its last digits may not be Tare's
  bool loops = false;
  bool whole = false;  // and finite
  bool not_negative = false;
  // Unless it is 0 or infinite, it lies between 10^-small and 10^large. The game may give any
  // number.
  double large = kLargestDigits;
  double small = kSmallestDigits;

  bool is_unsettled() const { return undefined || overflowed; }
  bool operator==(const Facts&) const = default;
};

// What holds of both.
Facts either(Facts a, const Facts& b);
// Once anything unsettled has been raised.
Facts settled(Facts facts);

// A `fn` for inputs of some shape, a `let`, a computed column, or the listing of a table's rows.
struct Routine {
  enum class Kind : uint8_t { Function, Let, Column, Rows };

  Kind kind = Kind::Function;
  int index = 0;  // of the table, for a column or rows
  int column = 0;
  // Only other routines call it. It takes and gives base measures, and a function's result is
  // left unsettled.
  bool is_inner = false;
  std::string name;  // "combat.dps", "units.price"
  std::string doc;
  std::vector<ExprPtr> inputs;
  std::vector<bool> measure_varies;  // for each input, from call to call
  Type result;
  ExprPtr checked;  // the formula as the model has it
  ExprPtr body;     // prepared; null for a `let` that is written as its value
};

class Program {
 public:
  // With no names, everything. Throws `Error`. Use it on a large stack.
  Program(Evaluation& evaluation, std::span<const std::string> only);

  const Model& model() const { return model_; }
  Data& data() { return data_; }

  // What the file needs, in the order of the rules.
  const std::vector<const Routine*>& routines() const { return used_; }
  const std::set<int>& tables() const { return tables_; }
  const std::set<int>& params() const { return params_; }
  bool uses(ColumnId column) const { return columns_.contains(column); }
  bool uses_position(int table) const { return positions_.contains(table); }
  // The names of what only sims can use.
  const std::vector<std::string>& left_out() const { return left_out_; }

  // The rest is for parts of those routines' bodies.

  const Facts& facts(const Expr& formula);
  // What a call, a `let` or a computed column runs. Null for anything else, or for a call that must
  // be written out in place.
  const Routine* callee(const Expr& formula);
  // The operands that code works out.
  std::span<const ExprPtr> parts(const Expr& formula);
  // Whether the language's own operator gives what Tare does.
  bool is_plain(const Expr& formula);
  // The position of the row that a `Find` is sure to give, or 0.
  size_t known_row(const Expr& find);

 private:
  // program.cpp
  void want_all();
  void want_named(const std::string& name);
  void want_table(int table);
  void want_column(ColumnId column);
  void want_function(int function, bool is_named);
  void use_table(int table);
  void use_type(const Type& type);
  void use_field(ColumnId column);
  void use(const Routine& routine);
  void gather(const Expr& formula);
  void settle();

  // routines.cpp
  void find_calls(const Expr& formula);
  const Routine& definition(Routine::Kind kind, int index, int column, bool is_inner);
  // Null, with `problems`, if its body makes no sense apart from its call.
  const Routine* function(int index, const std::vector<Type>& types, bool is_inner,
                          Diagnostics& problems);
  std::vector<Type> input_types(const FunctionCall& call) const;

  // callees.cpp
  const Routine* choose_callee(const Expr& formula);

  // facts.cpp
  Facts work_out(const Expr& formula);
  Facts of_result(const Routine& routine);
  void mark_absorbed(const Expr& formula);

  const Model& model_;
  Data data_;
  std::deque<Routine> routines_;
  std::map<std::string, Routine*> routines_by_key_;
  std::map<int, std::vector<std::vector<Type>>> calls_;
  std::unordered_set<const Expr*> searched_for_calls_;
  std::vector<const Routine*> wanted_;
  std::vector<std::string> left_out_;
  Diagnostics problems_;

  std::vector<const Routine*> used_;
  std::set<int> tables_;
  std::set<int> params_;
  std::set<ColumnId> columns_;
  std::set<int> positions_;
  std::unordered_set<const Expr*> gathered_;

  std::unordered_map<const Expr*, Facts> facts_;
  std::unordered_map<const Expr*, const Routine*> callees_;
  std::unordered_map<const Expr*, Facts> variables_;
  std::map<std::tuple<Op, int, int64_t>, Facts> stored_;
  // Those that something further out may make finite, as `min` does, however large they are.
  std::unordered_set<const Expr*> absorbed_;
  bool has_learnt_ = false;
};

// Whether `whole`, which is prepared, is a fault whenever that part of it is.
bool surely_needs(const Expr& whole, const Expr& part);

}  // namespace tare::generate
