// Loads tables and params on first use, and notes when each was last changed.
#include "runtime/session/evaluator/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "compiler/terms/layout.h"
#include "runtime/engine/schedule/interrupt.h"
#include "runtime/engine/storage/column_bounds.h"
#include "runtime/engine/storage/specs.h"
#include "runtime/engine/storage/words.h"
#include "runtime/session/evaluator/evaluator.h"
#include "runtime/tables/reading_watch.h"
#include "support/platform/stopwatch.h"

namespace tare {
namespace {

using plan::Input;
using What = Input::What;

// More than one item of any list takes, unless it is a record of thousands of fields.
constexpr size_t kZeroWords = 4096;

// A reader may try a `where` on several sets of rows, so nothing that it reads is taken as known.
bool is_unfiltered(const Model& model, const Input& input) {
  return (input.what == What::Cells || input.what == What::RowCount) &&
         model.tables[input.index].origin == Origin::Unfiltered;
}

// Reports the reading as a stage, which may be cancelled.
auto watched(const EvaluationOptions& options, const std::string& name, const auto& read) {
  const std::string stage = "reading " + name;
  const io::ReadingWatch watch([&](double fraction) {
    return !Interrupt::is_raised_here() && (!options.progress || options.progress(stage, fraction));
  });
  try {
    return read();
  } catch (const io::ReadingStopped&) {
    throw Cancelled();
  }
}

}  // namespace

Inputs::Inputs(Evaluator& evaluator, Machinery& machinery)
    : evaluator_(evaluator),
      model_(evaluator.model()),
      machinery_(machinery),
      context_{model_, machinery.texts, machinery.workers,
               [this](int index) -> const KeyIndex& { return keys_of(index); }},
      tables_(model_.tables.size()),
      params_(model_.params.size() + model_.row_params.size()),
      zeros_(kZeroWords) {
  for (const Table& table : model_.tables) {
    if (table.origin == Origin::Generated || table.origin == Origin::Unfiltered) continue;
    if (const std::string* path = path_of(table)) shared_files_.expect(*path);
  }
  for (const Definition& param : model_.params) {
    if (param.source) shared_files_.expect(param.source->path);
  }
  for (const RowParam& param : model_.row_params) {
    const int number = model_[param.column].param;
    row_values_.try_emplace(number, machinery.texts);
    publish_row_values(number);
  }
}

Word Inputs::value(const Input& input) {
  switch (input.what) {
    case What::Seed:
      return static_cast<Word>(machinery_.options.seed);
    case What::Text:
      return machinery_.texts.intern(input.text);
    case What::Param:
      return param(input.index)[input.part];
    case What::RowCount:
      return static_cast<Word>(table(input.index).rows());
    case What::Cells:
      return word_of(table(input.index).array(input.column, input.part));
    case What::SetFlags:
      return word_of(table(input.index).set_flags(input.column));
    case What::BoundCount:
      return static_cast<Word>(bound_count_);
    case What::BoundWords:
      return word_of(bound_.data());
    default:
      return word_of(zeros_.data());
  }
}

uint64_t Inputs::changed_at(const Input& input) {
  if (is_unfiltered(model_, input)) return filtered_at_;
  switch (input.what) {
    case What::Param:
      return params_[input.index].changed_at;
    case What::Cells:
    case What::SetFlags: {
      const auto found = columns_changed_at_.find({input.index, input.column});
      return found == columns_changed_at_.end() ? 0 : found->second;
    }
    case What::BoundCount:
    case What::BoundWords:
      return bound_at_;
    default:
      return 0;
  }
}

plan::Bounds Inputs::bounds(const Input& input) {
  if (const auto known = bounds_.find(input); known != bounds_.end()) return known->second;
  plan::Bounds found = plan::Bounds::defined();
  if (is_unfiltered(model_, input)) return found;
  if (input.what == What::Param) {
    // One that has no value yet will be checked when it gets one.
    const bool has_value =
        !params_[input.index].words.empty() || model_.params[input.index].has_value();
    found = bounds_of_knob(has_value ? number_in(param(input.index)[input.part]) : 0);
    if (model_.params[input.index].fit >= 0) found = either_of(found, bounds_of_fitted());
  } else {
    LoadedTable& loaded = table(input.index);
    const Type type = model_[{input.index, input.column}].cell_type();
    const auto* numbers = static_cast<const double*>(loaded.array(input.column, input.part));
    const void* missing =
        type.optional ? loaded.array(input.column, static_cast<int>(plan::part_kinds(type).size()))
                      : nullptr;
    const bool any_set = columns_changed_at_.contains({input.index, input.column});
    found = bounds_of_cells({numbers, any_set ? loaded.rows() : loaded.source_rows()},
                            static_cast<const uint8_t*>(missing), machinery_.workers);
  }
  return bounds_[input] = found;
}

// A knob that has broken a fact once may well go on moving, so next to nothing is assumed of it.
void Inputs::note_number(const Input& input, Word word) {
  const auto known = bounds_.find(input);
  if (known == bounds_.end() || known->second.allows(number_in(word))) return;
  known->second = either_of(known->second, bounds_of_knob(number_in(word)));
  bounds_are_broken_ = true;
}

LoadedTable& Inputs::table(int index) {
  TableState& state = tables_[index];
  if (state.loaded) return *state.loaded;
  if (!state.data) state.data = std::make_shared<TableData>(read(index, state.bound));
  state.loaded = std::make_unique<LoadedTable>(context_, index, *state.data);
  try {
    state.loaded->verify();
  } catch (...) {
    evaluator_.reload_later();
    throw;
  }
  return *state.loaded;
}

void Inputs::load_all_tables() {
  Diagnostics errors;
  std::set<std::string> said;
  const auto attempt = [&](const auto& load) {
    try {
      load();
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& failure) {
      // A table that another refers to fails for both of them.
      for (const Diagnostic& one : failure.diagnostics()) {
        if (said.insert(render(one)).second) errors.push_back(one);
      }
    }
  };
  for (int index = 0; index < std::ssize(model_.tables); ++index) {
    const Origin origin = model_.tables[index].origin;
    if (origin != Origin::Generated && origin != Origin::Unfiltered) attempt([&] { table(index); });
  }
  for (int index = 0; index < std::ssize(model_.params); ++index) {
    if (model_.params[index].source) attempt([&] { param(index); });
  }
  if (!errors.empty()) throw Error(std::move(errors));
}

Diagnostics Inputs::notes() const {
  Diagnostics notes;
  for (const TableState& state : tables_) {
    if (state.data) notes.insert(notes.end(), state.data->notes.begin(), state.data->notes.end());
  }
  return notes;
}

void Inputs::forget_tables() {
  for (size_t index = 0; index < tables_.size(); ++index) {
    TableState& state = tables_[index];
    state.keys.reset();
    state.loaded.reset();
    if (model_.tables[index].filter) state.data.reset();
  }
  columns_changed_at_.clear();
  std::erase_if(bounds_, [](const auto& fact) { return fact.first.what == What::Cells; });
}

void Inputs::forget_references() {
  for (TableState& state : tables_) {
    state.keys.reset();
    if (state.loaded) state.loaded->forget_references();
  }
}

void Inputs::share_rows(const Inputs& other, bool same_params) {
  for (size_t index = 0; index < tables_.size(); ++index) {
    TableState& state = tables_[index];
    state.bound = other.tables_[index].bound;
    if (!state.data && (same_params || !model_.tables[index].filter))
      state.data = other.tables_[index].data;
  }
  files_read_ = other.files_read_;
  if (&model_ == &other.model_) param_data_ = other.param_data_;
}

void Inputs::bind_table(int index, std::shared_ptr<const HostTable> rows) {
  std::shared_ptr<const TableData> data;
  if (rows) data = std::make_shared<TableData>(read(index, rows));
  tables_[index].loaded.reset();
  tables_[index].data = std::move(data);
  tables_[index].bound = std::move(rows);
}

const std::string* Inputs::path_of(const Table& table) const {
  const std::map<std::string, std::string>& other_files = machinery_.options.data;
  if (const auto other = other_files.find(table.name); other != other_files.end())
    return &other->second;
  return table.origin == Origin::Written || table.origin == Origin::Units ? nullptr : &table.path;
}

TableData Inputs::read(int index, const std::shared_ptr<const HostTable>& bound) {
  const Table& declared = model_.tables[index];
  const std::string* const path = path_of(declared);
  if (!bound && path == nullptr && declared.origin == Origin::Units) return {};
  const Stopwatch clock;
  const TableSpec spec = spec_of(model_, declared);
  TableData data;
  RowFilter filter;
  if (declared.filter)
    filter = [&](const TableData& all_rows) { return rows_to_keep(declared, all_rows); };
  if (bound) {
    data = read_host_table(spec, bound, filter, machinery_.workers);
  } else if (path == nullptr) {
    data = read_written_rows(spec, *declared.written);
  } else {
    data = watched(machinery_.options, declared.name, [&] {
      return read_table_file(spec, *path, filter, machinery_.workers, machinery_.options.files,
                             &shared_files_);
    });
  }
  files_read_.insert(data.files.begin(), data.files.end());
  machinery_.timings.push_back(
      {declared.name, "read", static_cast<int64_t>(data.rows), 1, 0, clock.seconds()});
  return data;
}

Buffer<uint8_t> Inputs::rows_to_keep(const Table& table, const TableData& all_rows) {
  // Its stages run only here, and go when the tables are forgotten.
  tables_[table.unfiltered].loaded =
      std::make_unique<LoadedTable>(context_, table.unfiltered, all_rows);
  filtered_at_ = ++now_;
  Clause rows = build::over_rows(model_, table.unfiltered);
  rows.filter = table.filter;
  Buffer<uint8_t> keep(all_rows.rows);
  try {
    const std::vector<Word> list =
        evaluator_.words_of(build::each({&rows, 1}, rows.variable), "rows of " + table.name);
    for (const Word row : std::span(address_in(list[0]), list[1])) keep[row] = 1;
  } catch (...) {
    evaluator_.reload_later();
    throw;
  }
  return keep;
}

const KeyIndex& Inputs::keys_of(int index) {
  if (tables_[index].keys) return *tables_[index].keys;
  const Clause rows = build::over_rows(model_, index);
  const ExprPtr pair =
      build::record({"row", "key"}, {rows.variable, build::without_rows(model_, rows.variable)});
  const std::string& name = model_.tables[index].name;
  const std::vector<Word> list =
      evaluator_.words_of(build::each({&rows, 1}, pair), "keys of " + name);
  // Loading the table may have needed its own keys already.
  if (!tables_[index].keys) {
    const std::span<const Word> pairs(address_in(list[0]), list[1] * 2);
    tables_[index].keys =
        std::make_unique<KeyIndex>(name, key_cell_type(model_, index), pairs, machinery_.texts);
    if (build::key_parts(model_, rows.variable).size() > 1)
      tables_[index].keys->forget_repeats(pairs);
  }
  return *tables_[index].keys;
}

const ParamData& Inputs::param_data(int index) {
  std::shared_ptr<const ParamData>& data = param_data_[index];
  if (data) return *data;
  const Definition& declared = model_.params[index];
  data = std::make_shared<const ParamData>(watched(machinery_.options, declared.name, [&] {
    return read_param(spec_of(model_, declared), *declared.source, machinery_.workers,
                      machinery_.options.files, &shared_files_);
  }));
  files_read_.insert(data->files.begin(), data->files.end());
  return *data;
}

bool Inputs::can_read_param(int index) {
  try {
    param_data(index);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    return false;
  }
  return true;
}

std::vector<Word> Inputs::declared_param(int index) {
  const Definition& declared = model_.param(index);
  if (declared.source) return encode(param_data(index).value, declared.type, {});
  std::vector<Word> words = evaluator_.words_of(declared.formula, declared.name);
  keep_pointed_to(words.data(), declared.type, lists_);
  return words;
}

const std::vector<Word>& Inputs::param(int index) {
  std::vector<Word>& words = params_[index].words;
  if (!words.empty()) return words;
  const Definition& declared = model_.params[index];
  if (!declared.has_value()) {
    throw Error(error(fmt::format("the param `{}` has no value", declared.name))
                    .at(declared.span)
                    .offer(Hint::Kind::SetParam, declared.name));
  }
  words = declared_param(index);
  for (int part = 0; part < std::ssize(words); ++part)
    note_number({What::Param, index, 0, part}, words[part]);
  return words;
}

void Inputs::set_param(int index, std::vector<Word> words) {
  if (words == params_[index].words) return;
  for (int part = 0; part < std::ssize(words); ++part)
    note_number({What::Param, index, 0, part}, words[part]);
  params_[index] = {std::move(words), ++now_};
}

void Inputs::unset_param(int index) {
  params_[index] = {{}, ++now_};
  if (model_.params[index].has_value()) param(index);
}

void Inputs::copy_param(const Inputs& other, int index) {
  if (!model_.is_row_param(index)) return set_param(index, other.params_[index].words);
  row_values(index).copy_from(other.row_values_.at(index));
  publish_row_values(index);
}

bool Inputs::publish_row_values(int param) {
  RowValues& values = row_values(param);
  if (!values.has_changed()) return false;
  const std::vector<Word>& words = values.words();
  params_[param] = {
      {word_of(words.empty() ? zeros_.data() : words.data()), static_cast<Word>(words.size() / 2)},
      ++now_};
  return true;
}

void Inputs::set_cell(ColumnId column, size_t row, const std::vector<Word>& words) {
  table(column.table).set_cell(column.column, row, words);
  for (int part = 0; part < std::ssize(words); ++part)
    note_number({What::Cells, column.table, column.column, part}, words[part]);
  columns_changed_at_[column] = ++now_;
}

void Inputs::restore_cell(ColumnId column, size_t row, const std::vector<Word>& stored) {
  LoadedTable& loaded = table(column.table);
  if (row < loaded.source_rows() || model_[column].overridable)
    return set_cell(column, row, stored);
  loaded.set_flags(column.column)[row - loaded.source_rows()] = 0;
  columns_changed_at_[column] = ++now_;
}

void Inputs::bind(std::vector<Word> words, size_t count) {
  bound_ = std::move(words);
  bound_count_ = count;
  bound_at_ = ++now_;
}

}  // namespace tare
