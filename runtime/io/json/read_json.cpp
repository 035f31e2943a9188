// Turns each record into a row, with one cell for each declared column.
#include "runtime/io/json/read_json.h"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/wording.h"
#include "runtime/io/cells/text.h"
#include "runtime/io/json/outline.h"
#include "runtime/io/json/records.h"
#include "runtime/io/layout/header.h"

namespace tare::io {
namespace {

using namespace json;

// How many records are searched for a name to suggest.
constexpr size_t kSampledRecords = 1'000;

std::string source_of(const ColumnSpec& column) {
  return column.position ? std::to_string(*column.position) : column.header.value_or(column.name);
}

// Takes each `$parent.` off `path`; null if there are not that many around the record.
const Spot* climb(const Spot* record, std::string_view& path) {
  while (record != nullptr && take(path, kParentStep)) record = record->parent();
  return record;
}

// What outlives the tree, to name rows and cells by.
struct RecordPlaces {
  std::string file;
  std::vector<std::string> paths;
  // For each record its own line, and then that of each column.
  std::vector<uint32_t> lines;
  size_t stride = 1;

  Place at(size_t record, std::optional<size_t> column) const {
    std::string name = line_place(file, lines[record * stride + (column ? *column + 1 : 0)]);
    if (!paths[record].empty()) name += ", record " + paths[record];
    return {name};
  }
};

class JsonReading {
 public:
  JsonReading(const TableSpec& spec, const Document& document)
      : spec_(spec),
        document_(document),
        set_(document_, spec_.options.path.value_or("")),
        mark_(spec_.options.decimal.value_or('.')) {
    for (const ColumnSpec& column : spec_.columns) sources_.push_back(source_of(column));
  }

  std::unique_ptr<TableBuilder> run(const RowFilter& filter) {
    for (const Spot* record : set_.records()) require_record(*record);
    RowSource source{.decimal = {mark_}, .no_records = set_.dead_end()};
    if (source.no_records) source.no_records->at(spec_.declared);
    source.absent_columns = absent_columns();
    source.place = [places = places_](uint64_t record, std::optional<size_t> column) {
      return places->at(record, column);
    };
    source.fill = [this](TableBuilder& table) { fill(table); };
    return TableBuilder::read(spec_, source, filter);
  }

 private:
  void require_record(const Spot& record) const {
    const Node& node = *record.node;
    const auto reads_it = [&](const std::string& source) {
      return source == kValueField ||
             (node.kind == Node::Array && !source.empty() && is_digit(source.front()));
    };
    if (node.is_object() || std::ranges::any_of(sources_, reads_it)) return;
    Diagnostic problem =
        node.nested() ? error("this is a list, where a record in `{ }` was expected")
                            .suggest(
                                "end `path:` with `*` to make rows of its items, or read "
                                "them by position with `(from: 1)`")
                      : error(fmt::format("`{}` is a single value, where a record in `{{ }}` was "
                                          "expected",
                                          excerpt(node.text)))
                            .suggest("to read single values, give a column `(from: \"$value\")`");
    throw Error(problem.in_data(line_place(document_.name, node.line)).at(spec_.declared));
  }

  // For `$key`, the spot is that of the record whose name is meant.
  Reached find(const Spot& record, std::string_view path) {
    finder_.forget_spots();
    const Spot* start = climb(&record, path);
    if (start == nullptr) return {};
    if (path == kValueField || (path == kKeyField && start->node->name != nullptr)) {
      return {{start}};
    }
    return finder_.follow(*start, path);
  }

  // This pass also teaches the finder which spellings are different fields.
  std::map<size_t, Diagnostic> absent_columns() {
    std::map<size_t, Diagnostic> absent;
    for (size_t column = 0; column < sources_.size(); ++column) {
      bool found = set_.records().empty() || spec_.columns[column].fallback;
      // A list that is there but empty has no item to show the field.
      const std::string list = sources_[column].substr(0, sources_[column].find(".*"));
      bool only_empty_lists = list != sources_[column];
      bool has_list = false;
      for (const Spot* record : set_.records()) {
        found |= !find(*record, sources_[column]).spots.empty();
        if (!only_empty_lists) continue;
        for (const Spot* spot : find(*record, list).spots) {
          has_list = true;
          only_empty_lists &= spot->node->items.empty();
        }
      }
      if (found || (has_list && only_empty_lists)) continue;
      absent.emplace(column, not_found(column, absent.size() < kListedMistakes));
    }
    return absent;
  }

  std::vector<std::string> fields_near(std::string_view source) const {
    std::set<std::string> names;
    const std::span records = set_.records();
    for (const Spot* record : records.first(std::min(records.size(), kSampledRecords))) {
      std::string_view rest = source;
      const Spot* start = climb(record, rest);
      if (start == nullptr) continue;
      const std::string prefix(source.substr(0, source.size() - rest.size()));
      for_each_field(*start->node, [&](const std::string& name, const Node& value) {
        if (!value.is_object()) names.insert(prefix + name);
      });
    }
    for (const std::string& taken : sources_) names.erase(taken);
    return {names.begin(), names.end()};
  }

  Diagnostic not_found(size_t column, bool with_help) {
    const std::string& source = sources_[column];
    const ColumnSpec& declared = spec_.columns[column];
    if (!spec_.options.path && !likely_paths_) likely_paths_ = set_.other_paths(false);
    if (likely_paths_ && !likely_paths_->empty()) {
      return error(fmt::format("`{}` needs a `path:` to say where in {} its records are",
                               spec_.name, document_.title))
          .at(spec_.declared)
          .note("the file has records at " + list_names(*likely_paths_))
          .suggest(
              fmt::format("add `(path: \"{}\")` after the file's name", likely_paths_->front()));
    }
    Diagnostic problem =
        error(fmt::format("{} has no column `{}`", document_.title, excerpt(source)))
            .in_data(line_place(document_.name, set_.records().front()->node->line))
            .at(declared.declared, "declared here");
    if (!with_help) return problem;
    const std::vector<std::string> fields = fields_near(source);
    std::vector<std::string> loose(fields.size());
    std::ranges::transform(fields, loose.begin(), loose_name);
    auto near = std::ranges::find_if(
        loose, [&](const std::string& field) { return field.ends_with('.' + loose_name(source)); });
    if (const auto nearest = nearest_name(loose_name(source), loose)) {
      near = std::ranges::find(loose, *nearest);
    }
    if (near != loose.end()) {
      return problem.suggest(
          fmt::format("did you mean `{0}`? Then give `{1}` the option `(from: \"{0}\")`",
                      printable(fields[near - loose.begin()]), declared.name));
    }
    if (!fields.empty()) problem.note("no declared column reads " + list_names(fields, "or"));
    if (set_.records().front()->is_item && set_.records().front()->node->name != nullptr) {
      problem.note("the name before each record is read with `(from: \"$key\")`");
    }
    return problem.suggest(fmt::format(
        "add it, give `{}` a `default:`, or name its field with `(from: \"...\")`", declared.name));
  }

  void fill(TableBuilder& table) {
    *places_ = {.file = document_.name, .stride = sources_.size() + 1};
    Batch batch = table.make_batch();
    for (size_t row = 0; const Spot* record : set_.records()) {
      batch.add_rows(row, 1);
      places_->paths.push_back(printable(record->path()));
      places_->lines.push_back(record->node->line);
      for (size_t column = 0; column < sources_.size(); ++column) {
        const Reached reached = find(*record, sources_[column]);
        places_->lines.push_back((reached.spots.empty() ? record : reached.spots[0])->node->line);
        read_cell(reached, batch, column, row);
      }
      ++row;
    }
    table.add_only_batch(batch);
  }

  // A program may write the placeholder `-1` as `-1.0`.
  bool is_missing_number(const Node& value) const {
    if (value.kind != Node::Number || spec_.options.missing.empty()) return false;
    const std::optional<SpelledNumber> number = parse_number(value.text, '.');
    return number && any_spells(spec_.options.missing, number->value);
  }

  void read_cell(const Reached& reached, Batch& batch, size_t column, size_t row) const {
    const std::string& source = sources_[column];
    const ColumnSpec& declared = spec_.columns[column];
    if (reached.rivals) {
      return batch.refuse(column, row, Flaw::RepeatedField, reached.rivals->second->name->first);
    }
    if (reached.spots.empty()) return batch.read(column, row, {});
    const Node& value = *reached.spots.front()->node;
    if (source.ends_with(kKeyField) && value.name != nullptr && value.name->first != kKeyField) {
      return batch.read(column, row, {trim(value.name->first)});
    }
    const char mark =
        declared.kind == CellKind::Text || declared.kind == CellKind::Choice ? '.' : mark_;
    const bool gathers = ('.' + source + '.').find(".*.") != std::string::npos;
    if (!gathers && is_missing_number(value)) return batch.read(column, row, {});
    if (!gathers && !value.nested()) return batch.read(column, row, {plain_cell(value, mark)});
    if (!gathers && value.is_object()) return batch.refuse(column, row, Flaw::Record, source);
    if (!declared.list) return batch.refuse(column, row, Flaw::List, source);

    std::vector<const Node*> items = items_of(value);
    if (gathers) {
      items.resize(reached.spots.size());
      std::ranges::transform(reached.spots, items.begin(), &Spot::node);
    }
    if (std::ranges::any_of(items, &Node::nested)) {
      return batch.refuse(column, row, Flaw::NestedItems, source);
    }
    batch.read(column, row, {list_cell(items, mark)});
  }

  const TableSpec& spec_;
  const Document& document_;
  RecordSet set_;
  char mark_;
  std::vector<std::string> sources_;
  PathFinder finder_;
  // The `path:` options that the table may need; searched for once a column is absent.
  std::optional<std::vector<std::string>> likely_paths_;
  std::shared_ptr<RecordPlaces> places_ = std::make_shared<RecordPlaces>();
};

std::unique_ptr<TableBuilder> read_records(const FileToRead& from, Dialect dialect) {
  FileBytes file(from.file, from.spec.declared);
  const std::optional<std::string>& encoding = from.spec.options.encoding;
  const auto document = from.open_files.get<Document>(
      file, fmt::format("{}{}", fmt::underlying(dialect), encoding ? ' ' + *encoding : ""),
      [&] { return std::make_shared<Document>(file, from.spec, dialect); });
  return JsonReading(from.spec, *document).run(from.filter);
}

}  // namespace

std::unique_ptr<TableBuilder> read_json(const FileToRead& from) {
  return read_records(from, Dialect::OneValue);
}

std::unique_ptr<TableBuilder> read_json_lines(const FileToRead& from) {
  return read_records(from, Dialect::Lines);
}

}  // namespace tare::io
