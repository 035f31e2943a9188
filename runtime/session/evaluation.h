// A model with its data and its knobs: the one door through which tools get results.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <typeindex>
#include <variant>
#include <vector>

#include "runtime/engine/schedule/options.h"
#include "runtime/session/fit_result.h"
#include "runtime/tables/result_table.h"

namespace tare {

struct CheckResult;
struct Model;
struct Formula;
struct Expr;
struct Knob;
struct KnobEdit;
class Evaluator;
class HostTable;
class Inquiry;
struct ParamData;
struct TableData;

// Both throw `Error` with every mistake. Neither opens a data file.
std::shared_ptr<const Model> load_model(const std::string& path, const FileAccess& files = {});
std::shared_ptr<const Model> compile_model(const std::string& name, std::string_view text,
                                           const FileAccess& files = {});

// A value with what it is called: a `let`, a `param`, or a formula as it was typed.
struct NamedValue {
  std::string name;
  Value value;
  Format format;
};

// Where a knob's own value is written.
struct KnobSource {
  std::string name;   // with a cell's key as its table spells it
  std::string place;  // "units.csv:14"
};

// A knob and its value, both as `Evaluation::set` takes them.
struct KnobSetting {
  std::string knob;
  std::string value;
};
using Settings = std::vector<KnobSetting>;

// A param, or else a cell, that has been given a value. Numbers are in its declared measure.
struct SetKnob {
  std::string name;
  int param = -1;
  int table = -1;
  int column = -1;
  size_t row = 0;
  // What the files give it, with the other knobs as they are set. Missing if they give it nothing.
  Value stored;
  Value value;
  Format format;
};

// What a `show` prints.
using Shown = std::variant<NamedValue, ResultTable>;

// Work is done when first asked for, and after a change only what depends on it is done again.
// Every function throws `Error` for bad data, a fault or a wrong name. One thread at a time.
class Evaluation {
 public:
  explicit Evaluation(std::shared_ptr<const Model> model, EvaluationOptions options = {});
  ~Evaluation();

  const Model& model() const;
  const std::shared_ptr<const Model>& shared_model() const;
  // Another with the same knobs, which shares the data that this one has read.
  std::unique_ptr<Evaluation> copy() const;
  std::unique_ptr<Evaluation> copy(EvaluationOptions options) const;
  const EvaluationOptions& options() const;
  // Gives this one the knobs and bound tables of one for another version of the rules, by name.
  void carry_over(const Evaluation& earlier);

  // Takes the rows that one with the same tables has read, whose model must outlive this.
  void borrow_rows(Evaluation& earlier);

  // Makes many calls one piece of work, on a stack that is large enough for any formula.
  void batch(const std::function<void()>& calls);

  // `knob` is a param or `TABLE.KEY.COLUMN`; `value` is in its declared measure, after any
  // `scale:`.
  void set(std::string_view knob, std::string_view value);
  void set(std::string_view knob, double value);
  // These two set ordinary knobs, and return them. If they throw, nothing has changed.
  // The two sides of a what-if's `=`. `left` may end in `+`, `-`, `*` or `/`, and have the key `*`.
  Settings change(std::string_view left, std::string_view right);
  // Its formulas see the stored data, and its `+=` and the like go on from what is set.
  Settings choose_scenario(std::string_view name);
  // A copy with nothing set but the params to which the rules give no value.
  std::unique_ptr<Evaluation> stored() const;
  // A copy that is as if the scenario had been chosen before any knob was set.
  std::unique_ptr<Evaluation> over_scenario(std::string_view name);
  // One knob, or for the key `*` one for each row.
  std::vector<Knob> knobs_named(std::string_view name);
  void unset(std::string_view knob);
  void unset_all();
  NamedValue get(std::string_view knob);
  KnobSource source_of(std::string_view knob);
  bool has_knobs_set() const;
  // Params first, and then cells, in the order of the rules and the rows.
  std::vector<SetKnob> set_knobs();
  // As they were read, without any knob. They last until a knob is set.
  const TableData& stored_rows(int table);
  const ParamData& stored_param(int param);

  // Reads and checks the host's rows at once. Null gives the table its own rows back.
  void bind(std::string_view table, std::shared_ptr<const HostTable> rows);
  // Binds what is bound to one for another version of the rules, by name.
  void bind_as(const Evaluation& other);
  // Reads every table now.
  void load();
  // The same for one of `Model::tables`.
  void load(int table);

  // Compiles a formula once, to be evaluated any number of times.
  std::shared_ptr<const Formula> compile(std::string_view text);
  NamedValue evaluate(const std::shared_ptr<const Formula>& formula);
  NamedValue evaluate(std::string_view text) { return evaluate(compile(text)); }
  // For a formula that was built rather than typed. `name` is its stage's.
  Value value_of(const std::shared_ptr<const Expr>& formula, const std::string& name);

  std::vector<CheckResult> check(size_t limit = 20);

  std::vector<FitResult> fits();

  // The file's `show`s; without any `show` or `plot`, every value and the first rows of every
  // table.
  std::vector<Shown> show();

  // All of a table's columns, or those named.
  std::vector<ResultColumn> columns(std::string_view table,
                                    std::span<const std::string> names = {});
  // Hands over every row of those columns, some at a time.
  void read_rows(std::string_view table, std::span<const std::string> names,
                 const std::function<void(std::span<const ResultRow>)>& take);

  // The rule files, and every data file that they name or that was read in place of one.
  std::vector<std::string> input_files();
  // Of the tables read so far: that a row of totals was left out,
  Diagnostics reading_notes() const;
  // that a formula does not give what the workbook has saved for it,
  Diagnostics drift();
  // and both.
  Diagnostics data_notes();
  std::vector<StageTiming> timings() const;

 private:
  friend void inquire(Evaluation& evaluation, const std::function<void(Inquiry&)>& questions);
  friend class Inquiry;
  friend class LongJob;
  friend class FrozenFormula;

  void work(const std::function<void(Evaluator&)>& task);
  void put(std::string_view knob, std::variant<std::string, double> value);

  Settings apply_edits(std::span<const KnobEdit> edits);
  void put_back(const std::string& knob);

  std::unique_ptr<Evaluator> evaluator_;
  // What analyses keep between inquiries, by its type.
  std::map<std::type_index, std::shared_ptr<void>> kept_;
  // As they were given, so that they can be read again under other rules.
  std::map<std::string, std::variant<std::string, double>, std::less<>> settings_;
  // How those of them came about that started from the stored value.
  std::map<std::string, std::shared_ptr<const std::vector<KnobEdit>>, std::less<>> relative_;
  // By table, from the data as it is stored.
  std::map<int, Diagnostics> drift_;
  bool is_working_ = false;
};

}  // namespace tare
