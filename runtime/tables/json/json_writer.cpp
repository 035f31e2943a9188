// Writes values as JSON, and a table as an array with one object on each line.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/values/value_text.h"
#include "support/text/strings.h"
#include "runtime/tables/write/spelling.h"
#include "runtime/tables/write/writers.h"

namespace tare::io {
namespace {

void append_text(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kEscapes = "\"\\nrt";
  out += '"';
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  while (!text.empty()) {
    if (const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin(); plain > 0) {
      out += text.substr(0, plain);
      text.remove_prefix(plain);
      continue;
    }
    const char letter = text.front();
    const size_t size = character_size(text);
    if (letter == '"' || letter == '\\' || static_cast<uint8_t>(letter) < ' ') {
      const size_t escape = kEscaped.find(letter);
      out += escape == std::string_view::npos ? fmt::format("\\u{:04x}", int{letter})
                                              : fmt::format("\\{}", kEscapes[escape]);
    } else {
      out += size == 0 ? "\ufffd" : text.substr(0, size);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  out += '"';
}

void append_name(std::string& out, std::string_view name) {
  append_text(out, name);
  out += ": ";
}

// Calls `append(index)` for each of `count` parts, between the two `brackets`.
template <class Append>
void append_parts(std::string& out, std::string_view brackets, size_t count, Append append) {
  out += brackets.front();
  for (size_t index = 0; index < count; ++index) {
    if (index > 0) out += ", ";
    append(index);
  }
  out += brackets.back();
}

class JsonWriter : public TableWriter {
 public:
  JsonWriter(const std::vector<ResultColumn>& columns, OutputFile& file) : file_(file) {
    for (const ResultColumn& column : columns) append_name(names_.emplace_back(), column.name);
  }

  void write(std::span<const ResultRow> rows) override {
    for (const ResultRow& row : rows) {
      line_ = started_ ? ",\n  " : "[\n  ";
      started_ = true;
      append_parts(line_, "{}", names_.size(), [&](size_t column) {
        line_ += names_[column];
        append_json(line_, row[column]);
      });
      file_.write(line_);
    }
  }

  void finish() override { file_.write(started_ ? "\n]\n" : "[]\n"); }

 private:
  OutputFile& file_;
  std::vector<std::string> names_;
  std::string line_;
  bool started_ = false;
};

}  // namespace

void append_json(std::string& out, const Value& value) {
  if (value.is<double>() && std::isfinite(value.as<double>())) {
    out += exact_number(value.as<double>());
  } else if (value.is<double>() && std::isinf(value.as<double>())) {
    out += value.as<double>() > 0 ? "\"inf\"" : "\"-inf\"";
  } else if (value.is<bool>()) {
    out += value.as<bool>() ? "true" : "false";
  } else if (value.is<std::string>()) {
    append_text(out, value.as<std::string>());
  } else if (value.is<Dice>()) {
    append_text(out, exact_dice(value.as<Dice>()));
  } else if (value.is<List>()) {
    const List& items = value.as<List>();
    append_parts(out, "[]", items.size(), [&](size_t item) { append_json(out, items[item]); });
  } else if (value.is<Record>()) {
    const Record& fields = value.as<Record>();
    append_parts(out, "{}", fields.size(), [&](size_t field) {
      append_name(out, fields[field].name);
      append_json(out, fields[field].value);
    });
  } else {
    out += "null";
  }
}

std::unique_ptr<TableWriter> make_json_writer(const std::vector<ResultColumn>& columns,
                                              OutputFile& file) {
  return std::make_unique<JsonWriter>(columns, file);
}

}  // namespace tare::io
