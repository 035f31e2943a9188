// Loads the rules afresh from the new bytes, and goes through every cell that could differ.
#include "runtime/analysis/apply/read_back.h"

#include <fmt/format.h>

#include <cmath>

#include "compiler/model/model.h"
#include "runtime/analysis/apply/drafts.h"
#include "runtime/engine/storage/specs.h"
#include "runtime/tables/read_param.h"
#include "runtime/tables/table/value_at.h"
#include "support/json/json.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::apply {
namespace {

std::string quoted_value(const Value& value) {
  return value.is<Missing>()
             ? "nothing"
             : fmt::format("`{}`", io::excerpt(value.is<std::string>() ? value.as<std::string>()
                                                                       : to_json(value)));
}

Error misread(const std::string& name, const Value& wanted, const Value& found,
              const std::string& place) {
  return Error(
      error(fmt::format("cannot write `{}`: {} would be read back as {}", printable(name),
                        quoted_value(wanted), quoted_value(found)))
          .in_data(place)
          .suggest("if two knobs are one cell of the file, give them the same value; a column's "
                   "`default:` or the table's `missing:` may also stand in the way"));
}

Error side_effect(const std::string& name, const Value& old, const Value& found,
                  const std::string& place) {
  return Error(error(fmt::format("nothing was written, since {} would change too, from {} to {}",
                                 name, quoted_value(old), quoted_value(found)))
                   .in_data(place)
                   .suggest("the file holds one value for both, so set this as well, or give each "
                            "its own in the file"));
}

class TableComparison {
 public:
  TableComparison(Evaluation& now, Evaluation& then, int index, std::span<const SetKnob> knobs)
      : table_(now.model().tables[index]),
        spec_(spec_of(now.model(), table_)),
        old_(now.stored_rows(index)),
        new_(then.stored_rows(index)) {
    for (const SetKnob& knob : knobs) {
      if (knob.table != index) continue;
      set_[{knob.row, table_.cells_before(knob.column)}] = &knob;
      if (table_.columns[knob.column].filters) may_leave_.insert(knob.row);
    }
  }

  void run() const {
    size_t row = 0;
    for (size_t old_row = 0; old_row < old_.rows; ++old_row) {
      // The table's `where` may leave out a row once its cell has changed.
      const bool may_have_left =
          old_.rows - old_row > new_.rows - row && may_leave_.contains(old_row);
      if (may_have_left && (row == new_.rows || !has_same_key(old_row, row))) continue;
      if (row == new_.rows) throw other_rows();
      if (const std::optional<Error> problem = difference(old_row, row++))
        throw old_.rows == new_.rows ? Error(*problem) : other_rows();
    }
    if (row != new_.rows) throw other_rows();
  }

 private:
  Value cell(const TableData& data, size_t row, size_t column) const {
    return io::value_at(spec_.columns[column], data.columns[column], row);
  }

  // Without a key, it takes all the cells.
  bool has_same_key(size_t old_row, size_t row) const {
    if (table_.keys.empty()) return !difference(old_row, row);
    return std::ranges::all_of(table_.keys, [&](int key) {
      return !table_.columns[key].has_cells() || cell(old_, old_row, table_.cells_before(key)) ==
                                                     cell(new_, row, table_.cells_before(key));
    });
  }

  std::optional<Error> difference(size_t old_row, size_t row) const {
    for (size_t column = 0; column < spec_.columns.size(); ++column) {
      const Value found = cell(new_, row, column);
      if (const auto set = set_.find({old_row, column}); set != set_.end()) {
        if (same_value(found, set->second->value)) continue;
        return misread(set->second->name, set->second->value, found, old_.place_of(old_row));
      }
      if (const Value old = cell(old_, old_row, column); found != old) {
        return side_effect(
            fmt::format("`{}` in a row of `{}`", spec_.columns[column].name, table_.name), old,
            found, old_.place_of(old_row));
      }
    }
    return {};
  }

  Error other_rows() const {
    return Error(
        error(fmt::format("nothing was written, since `{}` would then have {} in place of {}",
                          table_.name, counted(static_cast<int64_t>(new_.rows), "row"),
                          with_commas(static_cast<int64_t>(old_.rows))))
            .at(spec_.declared)
            .suggest("if the file ends in totals that are typed as numbers, they would no longer "
                     "add up: leave that row out with `where` or `cells:`"));
  }

  const Table& table_;
  TableSpec spec_;
  const TableData& old_;
  const TableData& new_;
  std::map<std::pair<size_t, size_t>, const SetKnob*> set_;
  std::set<size_t> may_leave_;
};

// Its imports are read again, and what they declare is compared by its place.
void require_same_imports(const Model& old, const Model& fresh, std::span<const NewFile> files) {
  const auto text_of = [](const auto& file) { return std::string_view(file->source->text()); };
  for (const auto& file : old.files) {
    const std::string& name = file->source->name();
    if (std::ranges::count(files, name, &NewFile::path) == 0 &&
        std::ranges::count(fresh.files, text_of(file), text_of) == 0)
      throw changed_since_read(name);
  }
}

template <class Read>
void read_new_files(Read read) {
  try {
    read();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& failure) {
    Diagnostics problems = {error(
        "nothing was written, since the files could not be read with the new values in them")};
    problems.insert(problems.end(), failure.diagnostics().begin(), failure.diagnostics().end());
    throw Error(std::move(problems));
  }
}

std::unique_ptr<Evaluation> with_files(Evaluation& evaluation, std::span<const NewFile> files) {
  EvaluationOptions options = evaluation.options();
  options.files = with_new_files(options.files, files);
  options.dump = Dump::None;
  const Source& rules = *evaluation.model().files.front()->source;
  const auto edited = std::ranges::find(files, rules.name(), &NewFile::path);
  std::unique_ptr<Evaluation> fresh;
  read_new_files([&] {
    fresh = std::make_unique<Evaluation>(
        compile_model(rules.name(), edited == files.end() ? rules.text() : *edited->after,
                      options.files),
        options);
  });
  require_same_imports(evaluation.model(), fresh->model(), files);
  read_new_files([&] {
    fresh->bind_as(evaluation);
    fresh->load();
  });
  return fresh;
}

void compare_params(Evaluation& now, Evaluation& then) {
  for (int index = 0; index < std::ssize(now.model().params); ++index) {
    const Definition& param = now.model().params[index];
    if (!param.source || param.fit >= 0) continue;
    const Value wanted = now.get(param.name).value;
    const Value found = then.get(param.name).value;
    if (!same_value(wanted, found))
      throw side_effect(fmt::format("`{}`", param.name), wanted, found,
                        then.stored_param(index).place);
  }
}

}  // namespace

bool same_value(const Value& one, const Value& other) {
  constexpr double kNoise = 4e-15;
  if (one == other) return true;
  if (one.is<double>() && other.is<double>()) {
    const double left = one.as<double>();
    const double right = other.as<double>();
    const bool are_whole = left == std::trunc(left) && right == std::trunc(right);
    return !are_whole &&
           std::fabs(left - right) <= kNoise * std::min(std::fabs(left), std::fabs(right));
  }
  if (one.is<Dice>() && other.is<Dice>()) {
    const Dice& left = one.as<Dice>();
    const Dice& right = other.as<Dice>();
    return left.count == right.count && left.sides == right.sides &&
           same_value(left.bonus, right.bonus);
  }
  return one.is<List>() && other.is<List>() &&
         std::ranges::equal(one.as<List>(), other.as<List>(), same_value);
}

void read_back(Evaluation& evaluation, std::span<const SetKnob> knobs,
               std::span<const NewFile> files) {
  if (files.empty()) return;
  const std::unique_ptr<Evaluation> fresh = with_files(evaluation, files);
  const Model& model = evaluation.model();
  for (const SetKnob& knob : knobs) {
    if (knob.param < 0 && knob.row < evaluation.stored_rows(knob.table).rows) continue;
    const Value found = fresh->get(knob.name).value;
    if (!same_value(found, knob.value)) throw misread(knob.name, knob.value, found, {});
  }
  compare_params(evaluation, *fresh);
  for (int index = 0; index < std::ssize(model.tables); ++index) {
    const Origin origin = model.tables[index].origin;
    if (origin != Origin::Generated && origin != Origin::Unfiltered)
      TableComparison(evaluation, *fresh, index, knobs).run();
  }
}

}  // namespace tare::apply
