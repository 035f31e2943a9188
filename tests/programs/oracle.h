// What a rule file means, found by walking its syntax tree one value at a time. It is written from
// the language's description, and shares only the parser and `elementary.h` with the product.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/syntax.h"
#include "oracle_value.h"

namespace tare::test::oracle {

struct Table {
  const syntax::Table* written = nullptr;
  std::vector<std::string> keys;
  std::map<std::string, const syntax::Binding*, std::less<>> columns;  // null for a variable
  // Filled in when first needed.
  std::optional<Answer> rows;
  std::map<std::string, std::vector<std::optional<Answer>>, std::less<>> cells;
  std::map<std::vector<std::string>, size_t> row_by_key;
};

// The file must be well typed, with no measure, import, `unit` or `fit`. Its dice are plain and
// inside `roll`, and its sims keep whole numbers and are asked only for the mean of a result.
class Oracle {
 public:
  explicit Oracle(std::string_view text);

  Answer answer(std::string_view formula);
  // One for each row. Empty if the rows themselves have no answer.
  std::vector<Answer> cells(const std::string& table, const std::string& column);
  // Reads everything. For each check, a list of its rows, failures, waivers and skipped rows.
  Answer check();

 private:
  // A chain of local names, innermost first. `self` is one of them.
  struct Scope {
    std::string_view name;
    Answer value;
    const Scope* outer = nullptr;
  };
  using Expr = syntax::Expr;
  using Clauses = std::vector<syntax::Clause>;

  Datum evaluate(const Expr& expr, const Scope* scope);
  // The same, but a number may be too large to hold, for the arithmetic around it to judge.
  Datum evaluate_unbounded(const Expr& expr, const Scope* scope);
  Datum operate(const Expr& expr, const Data& operands);
  Datum named(std::string_view name, const Scope* scope);
  Datum call(const Expr& expr, const Scope* scope);
  Datum call_function(const syntax::Function& function, const Expr& expr, const Scope* scope);
  Datum best_item(const Expr& comprehension, int direction, const Scope* scope);
  Datum filter(const Expr& condition, const Scope* scope, const Expr* test = nullptr);
  template <class Visit>
  void each(const Clauses& clauses, size_t from, const Scope* scope, const Visit& visit,
            int64_t* skipped = nullptr, const Expr* test = nullptr);
  Datum counts(const syntax::Check& check);

  // A sim's plain state, then the changing fields of each group, column by column.
  using State = std::vector<double>;
  using Chances = std::map<double, double>;
  struct Run;

  // Empty unless the formula is `sim(...).result`, or the `mean` of a result of its runs.
  std::optional<Datum> simulated(const Expr& expr, const Scope* scope);
  Chances endings(const Expr& called, const std::string& result, double most_steps,
                  const Scope* scope);
  void start(Run& run, const Expr& called, const Scope* scope);
  void take_step(Run& run, const State& from, double chance, std::map<State, double>& reached);
  void perform(const std::vector<syntax::Statement>& block, const Scope* scope);
  void perform_loop(const syntax::Statement& loop, size_t clause, const Scope* scope);
  Datum draw(const Expr& call, const Scope* scope);

  Table* table_named(const Expr& expr);
  const Datum& rows(Table& table);
  Datum make_rows(Table& table);
  Datum cell(const Datum& row, std::string_view column);
  Datum read_cell(const std::string& text, const syntax::Type& type);
  Datum find(Table& table, const Data& key);
  Datum neighbour(const Datum& row, int direction);
  Datum lookup(const Expr& column, const Datum& limit);
  int compare_values(const Datum& a, const Datum& b);

  syntax::File file_;
  std::map<std::string, Table, std::less<>> tables_;
  std::map<std::string, const syntax::Function*, std::less<>> functions_;
  std::map<std::string, const syntax::Binding*, std::less<>> values_;
  std::map<std::string, Answer, std::less<>> known_values_;
  std::map<std::string, const syntax::Sim*, std::less<>> sims_;
  std::map<std::string, Chances> endings_;
  Run* run_ = nullptr;
};

}  // namespace tare::test::oracle
