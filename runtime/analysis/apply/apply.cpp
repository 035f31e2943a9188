// Sends each changed knob to the editor of its file, and has the result read back.
#include "runtime/analysis/apply/apply.h"

#include <fmt/format.h>

#include "runtime/analysis/apply/drafts.h"
#include "runtime/analysis/apply/read_back.h"
#include "runtime/analysis/apply/rule_edits.h"
#include "runtime/engine/storage/specs.h"
#include "runtime/session/knobs.h"
#include "runtime/tables/formats.h"
#include "runtime/tables/layout/header.h"
#include "runtime/tables/read_param.h"
#include "support/platform/glob.h"

namespace tare::apply {
namespace {

class EditPlanner {
 public:
  EditPlanner(Evaluation& evaluation, bool shows_marks)
      : evaluation_(evaluation),
        model_(evaluation.model()),
        shows_marks_(shows_marks),
        drafts_(evaluation.options().files),
        rules_(model_) {}

  Edit run(const std::vector<SetKnob>& knobs) {
    Edit edit;
    for (const SetKnob& knob : knobs) {
      const bool is_fitted = fit_of(model_, {knob.param, {{knob.table, knob.column}}}) >= 0;
      if (is_fitted || !same_value(knob.stored, knob.value))
        edit.changes.push_back({knob, knob.param >= 0 ? add_param(knob) : add_cell(knob)});
    }
    for (const auto& [source, edits] : data_edits_) edit_data(*source.second, source.first, edits);
    rules_.write(drafts_);
    edit.files = drafts_.finish();
    return edit;
  }

 private:
  io::CellEdit edit_for(const SetKnob& knob, ColumnSpec column, io::Place place) const {
    return {.name = knob.name,
            .place = std::move(place),
            .column = std::move(column),
            .value = knob.value,
            .shows_mark = shows_marks_};
  }

  std::string add_param(const SetKnob& knob) {
    const Definition& param = model_.params[knob.param];
    io::CellEdit edit = edit_for(knob, spec_of(model_, param), {param.span.place(), param.span});
    if (param.fit >= 0) {
      throw edit.refusal("a `fit` works it out, and would move it again",
                         "take it out of the `fit` first");
    }
    if (!param.source) return rules_.set_param(param, knob.stored, edit);
    const ParamData& data = evaluation_.stored_param(knob.param);
    edit.table = &data.table;
    edit.column = data.table.columns.front();
    if (data.files.size() != 1) throw edit.refusal("it is read from several files");
    if (!param.source->cell) {
      edit.place = {
          .name = data.place,
          .site = {.file = data.files.front(), .mark = data.table.options.decimal.value_or('.')}};
      return add_data(edit, data.versions);
    }
    if (data.places.size() == 1) {
      edit.place = data.places.front();
      return add_data(edit, data.versions);
    }
    if (data.places.empty()) throw edit.refusal("its cell is blank", "type any value there first");
    if (!knob.value.is<List>() || knob.value.as<List>().size() != data.places.size())
      throw edit.refusal(
          fmt::format("it is read from {} cells, which take one item each", data.places.size()));
    for (size_t at = 0; at < data.places.size(); ++at) {
      edit.place = data.places[at];
      edit.value = knob.value.as<List>()[at];
      const bool is_same = knob.stored.is<List>() && at < knob.stored.as<List>().size() &&
                           same_value(knob.stored.as<List>()[at], edit.value);
      if (!is_same) add_data(edit, data.versions);
    }
    return data.place;
  }

  std::string add_cell(const SetKnob& knob) {
    const Table& table = model_.tables[knob.table];
    const Column& column = table.columns[knob.column];
    io::CellEdit edit = edit_for(knob, spec_of(model_, column), {});
    if (column.is_param()) {
      edit.place = {column.span.place(), column.span};
      throw edit.refusal(
          column.is_fitted ? "a `fit` works it out, and would move it again"
                           : "its `param` gives one value for all the rows",
          fmt::format("to keep a value for each row, make `{}` a column that is read from cells",
                      column.name));
    }
    const TableData& data = evaluation_.stored_rows(knob.table);
    if (knob.row >= data.rows)
      return rules_.set_unit(table, knob.row - data.rows, column, knob.stored, edit);
    const auto [spec, is_new] = specs_.try_emplace(knob.table);
    if (is_new) spec->second = spec_of(model_, table);
    edit.table = &spec->second;
    edit.place = data.site_of(knob.row, table.cells_before(knob.column));
    if (column.header == io::kFileColumn || column.header == io::kSheetColumn ||
        (column.header == io::kRowColumn && !table.options.grid))
      throw edit.refusal("it only tells where its row is, and no cell holds it", "leave it out");
    if (!edit.place.site.file.empty()) return add_data(edit, data.versions);
    if (!edit.place.span) throw edit.refusal("its table comes from a program, not from a file");
    return rules_.set_written_cell(table, edit);
  }

  std::string add_data(const io::CellEdit& edit, const io::FileVersions& versions) {
    const std::string& path = edit.place.site.file;
    if (drafts_.of(path).version != versions.at(path)) throw changed_since_read(path);
    data_edits_[{path, edit.table}].push_back(edit);
    return edit.place.name;
  }

  void edit_data(const TableSpec& spec, const std::string& path,
                 const std::vector<io::CellEdit>& edits) {
    Draft& draft = drafts_.of(path);
    const io::FileFormat& format = io::format_of(path, spec.options, spec.declared);
    if (format.edit == nullptr) {
      draft.workbook_cells.insert(draft.workbook_cells.end(), edits.begin(), edits.end());
    } else {
      std::ranges::move(format.edit({spec, draft.file, edits}), std::back_inserter(draft.splices));
    }
  }

  using Reader = std::pair<std::string, const TableSpec*>;
  // By the file, and then by the name of the table or param.
  struct ReaderOrder {
    bool operator()(const Reader& left, const Reader& right) const {
      return std::tie(left.first, left.second->name) < std::tie(right.first, right.second->name);
    }
  };

  Evaluation& evaluation_;
  const Model& model_;
  bool shows_marks_;
  Drafts drafts_;
  RuleEdits rules_;
  std::map<int, TableSpec> specs_;
  std::map<Reader, std::vector<io::CellEdit>, ReaderOrder> data_edits_;
};

bool have_same_bytes(const Edit& one, const Edit& other) {
  return std::ranges::equal(one.files, other.files, [](const NewFile& left, const NewFile& right) {
    return *left.after == *right.after;
  });
}

Edit checked_edit(Evaluation& evaluation) {
  for (const auto& [table, path] : evaluation.options().data) {
    if (path != "-") continue;
    throw Error(error(fmt::format("cannot write while `{}` is read from standard input", table))
                    .suggest("save it to a file, and name that"));
  }
  evaluation.load();
  const std::vector<SetKnob> knobs = evaluation.set_knobs();
  Edit plain = EditPlanner(evaluation, false).run(knobs);
  try {
    read_back(evaluation, knobs, plain.files);
    return plain;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    // `1,125` may be all that is left to show a file's decimal mark.
    Edit clearer = EditPlanner(evaluation, true).run(knobs);
    if (have_same_bytes(plain, clearer)) throw;
    read_back(evaluation, knobs, clearer.files);
    return clearer;
  }
}

}  // namespace

Edit plan_edit(Evaluation& evaluation) {
  Edit edit;
  evaluation.batch([&] { edit = checked_edit(evaluation); });
  return edit;
}

Record apply_settings(Evaluation& evaluation, bool dry_run) {
  const Edit edit = plan_edit(evaluation);
  if (!dry_run) replace_files(edit.files);
  List changes;
  for (const auto& [knob, place] : edit.changes) {
    changes.emplace_back(Record{{"knob", knob.name},
                                {"place", place},
                                {"old", knob.stored, knob.format},
                                {"new", knob.value, knob.format}});
  }
  List files;
  for (const NewFile& file : edit.files) files.emplace_back(file.path);
  return {{"changes", changes}, {"files", files}, {"written", !dry_run && !files.empty()}};
}

}  // namespace tare::apply
