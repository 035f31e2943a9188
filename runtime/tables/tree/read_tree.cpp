// Turns each record into a row, with one cell for each declared column.
#include "runtime/tables/tree/read_tree.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/tables/json/json_chunks.h"
#include "runtime/tables/layout/header.h"
#include "runtime/tables/reading_watch.h"
#include "runtime/tables/tree/fields.h"
#include "runtime/tables/tree/misspelling.h"
#include "runtime/tables/tree/outline.h"
#include "runtime/tables/tree/records.h"
#include "support/platform/glob.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

using namespace tree;

// How many records are searched for a name to suggest.
constexpr size_t kSampledRecords = 1'000;

// What outlives the tree, to name rows and cells by.
struct RecordPlaces {
  std::string file;
  std::vector<std::string> paths;
  // For each record its own line, and then that of each column.
  std::vector<uint32_t> lines;
  size_t stride = 1;

  Place at(size_t record, std::optional<size_t> column) const {
    return record_place(file, lines[record * stride + (column ? *column + 1 : 0)], paths[record]);
  }
};

class TreeReading {
 public:
  TreeReading(const TableSpec& spec, const Document& document)
      : spec_(spec),
        document_(document),
        set_(document_, path_of_records(document, spec.options, spec.declared),
             spec_.options.missing),
        mark_(spec_.options.decimal.value_or('.')),
        sources_(sources_of(spec)),
        finder_(document, spec_.options.missing) {}

  std::unique_ptr<TableBuilder> run(const RowFilter& filter) {
    if (auto problem = set_.other_shape()) throw Error(problem->at(spec_.declared));
    for (const Spot* record : set_.records()) require_record(*record);
    RowSource source{.decimal = {mark_}, .no_records = set_.dead_end()};
    if (source.no_records) source.no_records->at(spec_.declared);
    source.absent_columns = absent_columns();
    require_right_spellings();
    source.place = [places = places_](uint64_t record, std::optional<size_t> column) {
      return places->at(record, column);
    };
    source.totals = find_totals(0, set_.records().size(), [this](size_t row) {
      return plain_cells(finder_, *set_.records()[row], sources_);
    });
    for (size_t column = 0; column < sources_.size(); ++column)
      source.positions.emplace_back(column);
    source.fill = [&](TableBuilder& table) { fill(table, source.totals); };
    return TableBuilder::read(spec_, source, filter);
  }

 private:
  void require_record(const Spot& record) const {
    const Node& node = *record.node;
    const auto reads_it = [&](const std::string& source) {
      return source == kValueField ||
             (node.kind == Node::Array && !source.empty() && is_digit(source.front()));
    };
    if (node.is_record() || std::ranges::any_of(sources_, reads_it)) return;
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

  Reached find(const Spot& record, std::string_view path) {
    return find_field(finder_, record, path);
  }

  // This pass also teaches the finder which spellings are different fields.
  std::map<size_t, Diagnostic> absent_columns() {
    std::map<size_t, Diagnostic> absent;
    for (size_t column = 0; column < sources_.size(); ++column) {
      if (set_.records().size() > kSampledRecords)
        ReadingWatch::report(static_cast<double>(column) / static_cast<double>(sources_.size()));
      bool found = set_.records().empty() || spec_.columns[column].fallback;
      // A list that is there but empty has no item to show the field.
      const std::string list = sources_[column].substr(0, sources_[column].find(".*"));
      bool only_empty_lists = list != sources_[column];
      bool has_list = false;
      for (const Spot* record : set_.records()) {
        const Reached reached = find(*record, sources_[column]);
        found |= !reached.spots.empty();
        if (!reached.misses.empty()) columns_with_misses_.insert(column);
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

  void require_right_spellings() {
    MisspellingSearch search(document_.root, [&](const Name* name) {
      return finder_.has_followed(name) || set_.has_followed(name);
    });
    Diagnostics problems;
    for (const size_t column : columns_with_misses_) {
      if (auto problem = misspelling_in(column, search)) problems.push_back(std::move(*problem));
      if (problems.size() == kListedMistakes) break;
    }
    if (!problems.empty()) throw Error(std::move(problems));
  }

  std::optional<Diagnostic> misspelling_in(size_t column, MisspellingSearch& search) {
    const ColumnSpec& declared = spec_.columns[column];
    const bool takes_blank = declared.fallback || declared.optional || declared.list ||
                             (declared.kind == CellKind::Text && !declared.key);
    for (const Spot* record : set_.records()) {
      for (const Miss& miss : find(*record, sources_[column]).misses) {
        const std::string_view step = miss.rest.substr(0, miss.rest.find('.'));
        const Node* field = parse_count(step) ? nullptr : search.in_place_of(step, *miss.record);
        // Any other column fails by itself, though not for a cause that points to the encoding.
        if (field != nullptr && (takes_blank || !utf8::is_text(field->name->first))) {
          return misspelt(column, step, *field)
              .in_data(line_place(document_.name, field->line))
              .at(declared.declared, "declared here");
        }
      }
    }
    return {};
  }

  // `step` is the stretch of the column's source that `field` stands in place of.
  Diagnostic misspelt(size_t column, std::string_view step, const Node& field) {
    const std::string& source = sources_[column];
    const std::string& name = field.name->first;
    const bool in_others = std::ranges::any_of(
        set_.records(), [&](const Spot* record) { return !find(*record, source).spots.empty(); });
    const std::string lack = fmt::format("`{}` is not in {}{}", excerpt(source),
                                         in_others ? "this record of " : "", document_.title);
    if (!utf8::is_text(name)) {
      return error(fmt::format("{}, and the name `{}` is not UTF-8 text", lack, excerpt(name)))
          .suggest(kEncodingHelp);
    }
    const std::string other =
        printable(std::string(source).replace(step.data() - source.data(), step.size(), name));
    return error(fmt::format("{}, but `{}` is", lack, other))
        .suggest(fmt::format("give `{}` the option `(from: \"{}\")`, or correct the name; if it is "
                             "something else, declare it as a column too",
                             spec_.columns[column].name, other));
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
        if (!value.is_object() && utf8::is_text(name)) names.insert(prefix + name);
      });
    }
    for (const std::string& taken : sources_) names.erase(taken);
    return {names.begin(), names.end()};
  }

  Diagnostic not_found(size_t column, bool with_help) {
    const std::string& source = sources_[column];
    const ColumnSpec& declared = spec_.columns[column];
    if (!spec_.options.path && !spec_.options.sheet && !likely_paths_)
      likely_paths_ = set_.other_paths(false);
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
    if (set_.records().front()->has_own_name()) {
      problem.note("the name before each record is read with `(from: \"$key\")`");
    }
    return problem.suggest(fmt::format(
        "add it, give `{}` a `default:`, or name its field with `(from: \"...\")`", declared.name));
  }

  void fill(TableBuilder& table, std::span<const TotalsRow> totals) {
    *places_ = {.file = document_.name, .stride = sources_.size() + 1};
    Batch batch = table.make_batch();
    for (size_t origin = 0; const Spot* record : set_.records()) {
      ReadingWatch::report_row(origin, set_.records().size());
      const size_t row = batch.origins().rows();
      const bool is_record = !is_among(totals, origin);
      if (is_record) batch.add_rows(origin, 1);
      places_->paths.push_back(record->path());
      places_->lines.push_back(record->node->line);
      for (size_t column = 0; column < sources_.size(); ++column) {
        const Reached reached = find(*record, sources_[column]);
        places_->lines.push_back(spot_to_show(*record, reached).node->line);
        if (is_record)
          read_field({document_, finder_, spec_.columns[column], sources_[column], mark_}, *record,
                     reached, {batch, column, row});
      }
      ++origin;
    }

    table.add_only_batch(batch);
  }

  const TableSpec& spec_;
  const Document& document_;
  RecordSet set_;
  char mark_;
  std::vector<std::string> sources_;
  PathFinder finder_;
  std::set<size_t> columns_with_misses_;
  // The `path:` options that the table may need; searched for once a column is absent.
  std::optional<std::vector<std::string>> likely_paths_;
  std::shared_ptr<RecordPlaces> places_ = std::make_shared<RecordPlaces>();
};

}  // namespace

std::unique_ptr<TableBuilder> read_tree(const FileToRead& from, Syntax syntax) {
  FileBytes file(from.file, from.spec.declared);
  if (auto table = read_json_in_chunks(from, file, syntax)) return table;
  return read_whole_tree(from, file, syntax);
}

std::unique_ptr<TableBuilder> read_whole_tree(const FileToRead& from, FileBytes& file,
                                              Syntax syntax) {
  const std::optional<std::string>& encoding = from.spec.options.encoding;
  const auto document = from.open_files.get<Document>(
      file, fmt::format("{}{}", fmt::underlying(syntax), encoding ? ' ' + *encoding : ""),
      [&] { return std::make_shared<Document>(file, from.spec, syntax); });
  return TreeReading(from.spec, *document).run(from.filter);
}

}  // namespace tare::io
