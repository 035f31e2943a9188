// Samples a data file, then reads it as its first line declares.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "runtime/tables/delimited/read_delimited.h"
#include "runtime/tables/read_table.h"
#include "runtime/tables/table/value_at.h"
#include "runtime/tables/write_table.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "tests/fuzz/targets/declaration.h"
#include "tests/fuzz/targets/messages.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/fuzz/targets/workbook_parts.h"

namespace tare::fuzz {
namespace {

constexpr size_t kSampledRows = 20;
constexpr size_t kRowsShown = 1'000;

// A file with no name on any disk, so that a crash leaves nothing behind.
std::string path_holding(std::string_view bytes) {
  static const int kFile = memfd_create("table", MFD_CLOEXEC);
  require(
      ftruncate(kFile, 0) == 0 && pwrite(kFile, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "the file can be written");
  return fmt::format("/proc/self/fd/{}", kFile);
}

std::vector<io::FoundTable> sampled(const std::string& path, const FileOptions& options) {
  try {
    return io::sample_file(path, options, kSampledRows);
  } catch (const Error& failure) {
    checked_messages(failure.diagnostics());
    return {};
  }
}

void require_sound(const Value& value) {
  if (value.is<double>()) require(!std::isnan(value.as<double>()), "no cell is NaN");
  if (value.is<std::string>()) require(utf8::is_text(value.as<std::string>()), "text is UTF-8");
  if (value.is<List>()) std::ranges::for_each(value.as<List>(), require_sound);
}

std::string checked_rows(const TableSpec& spec, const TableData& data) {
  std::string rows;
  for (size_t row = 0; row < std::min(data.rows, kRowsShown); ++row) {
    List cells;
    for (size_t column = 0; column < spec.columns.size(); ++column) {
      require_sound(
          cells.emplace_back(io::value_at(spec.columns[column], data.columns[column], row)));
    }
    rows += fmt::format("{}: {}\n", data.place_of(row), to_json(cells));
  }
  return rows;
}

Buffer<uint8_t> keep_every_other_row(const TableData& all) {
  Buffer<uint8_t> keep(all.rows);
  for (size_t row = 0; row < all.rows; row += 2) keep[row] = 1;
  return keep;
}

class TableTrial {
 public:
  TableTrial(const std::string& ending, std::string_view line, std::string_view bytes)
      : name_("t." + ending), path_(path_holding(bytes)) {
    spec_.options = declared_options(line);
    if (!spec_.options.format) spec_.options.format = ending;
    const std::vector<io::FoundTable> found = sampled(path_, spec_.options);
    if (!found.empty() && !spec_.options.path) spec_.options.path = found.front().options.path;
    spec_.columns = declared_columns(line, found.empty() ? nullptr : &found.front());
    if (std::ranges::any_of(spec_.columns, &ColumnSpec::filters)) filter_ = keep_every_other_row;
  }

  bool is_csv() const { return spec_.options.format == "csv"; }

  std::string read() {
    return outcome([&] { return read_table_file(spec_, name_, filter_, workers_, access()); });
  }

  std::string read_in_chunks_of(size_t bytes) {
    return outcome([&] {
      const io::DelimitedFile from{.file = {name_, access()}, .chunk_bytes = bytes};
      return io::read_delimited(spec_, from, filter_, workers_)->finish(workers_);
    });
  }

 private:
  FileAccess access() const {
    return [this](const std::string&) { return FileAnswer{.other_path = path_}; };
  }

  std::string outcome(const std::function<TableData()>& read) const {
    try {
      return checked_rows(spec_, read());
    } catch (const Error& failure) {
      require(has_errors(failure.diagnostics()), "a refusal gives its reason");
      return checked_messages(failure.diagnostics());
    }
  }

  std::string name_;
  std::string path_;
  TableSpec spec_{.name = "t"};
  RowFilter filter_;
  Workers workers_{1};
};

}  // namespace

std::string try_delimited(std::string_view input) {
  const std::string_view line = take_until('\n', input);
  TableTrial trial("csv", line, input);
  if (trial.is_csv()) {
    const std::string whole = trial.read_in_chunks_of(io::kChunkBytes);
    const std::string pieces = trial.read_in_chunks_of(1 + line.size() % 64 + input.size() / 16);
    require(whole == pieces,
            fmt::format("the size of a chunk changes nothing, unlike\n{}and\n{}", whole, pieces));
  }
  return trial.read();
}

std::string try_json(std::string_view input) {
  const std::string_view line = take_until('\n', input);
  return TableTrial("json", line, input).read();
}

std::string try_yaml(std::string_view input) {
  const std::string_view line = take_until('\n', input);
  return TableTrial("yaml", line, input).read();
}

std::string try_toml(std::string_view input) {
  const std::string_view line = take_until('\n', input);
  return TableTrial("toml", line, input).read();
}

std::string try_xml(std::string_view input) {
  const std::string_view line = take_until('\n', input);
  return TableTrial("xml", line, input).read();
}

std::string try_godot(std::string_view input) {
  const std::string_view line = take_until('\n', input);
  return TableTrial("tres", line, input).read();
}

std::string try_sylk(std::string_view input) {
  const std::string_view line = take_until('\n', input);
  return TableTrial("slk", line, input).read();
}

std::string try_open_document(std::string_view input) {
  const std::string_view line = take_until('\n', input);
  return TableTrial("ods", line, open_document_of(input)).read();
}

std::string try_workbook(std::string_view input) {
  const std::string_view line = take_until('\n', input);
  return TableTrial("xlsx", line, workbook_of(input)).read();
}

}  // namespace tare::fuzz
