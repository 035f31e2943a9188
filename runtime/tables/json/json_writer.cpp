// Writes a table as an array with one object on each line, alone or among others.
#include <utility>

#include "runtime/tables/write/writers.h"
#include "support/json/json.h"

namespace tare::io {
namespace {

class JsonWriter : public TableWriter {
 public:
  JsonWriter(const std::vector<ResultColumn>& columns, OutputFile& file, bool is_alone)
      : file_(file), is_alone_(is_alone) {
    for (const ResultColumn& column : columns) json_.add_column(column.name);
  }

  void write(std::span<const ResultRow> rows) override {
    for (const ResultRow& row : rows) file_.write(json_.row(row));
  }

  void finish() override {
    const std::string_view ending = json_.ending();
    file_.write(is_alone_ ? ending : ending.substr(0, ending.size() - 1));
  }

 private:
  OutputFile& file_;
  bool is_alone_;
  JsonRows json_;
};

class JsonBookWriter : public BookWriter {
 public:
  JsonBookWriter(const Record& params, OutputFile& file) : file_(file) {
    file_.write("{\"params\": {");
    for (const Field& param : params)
      file_.write((&param == &params.front() ? "\n  " : ",\n  ") + to_json(param.name) + ": " +
                  to_json(param.value));
    file_.write(params.empty() ? "}, \"tables\": {" : "\n}, \"tables\": {");
  }

  std::unique_ptr<TableWriter> add_table(const WriteOptions& options,
                                         std::vector<ResultColumn> columns) override {
    file_.write(std::exchange(separator_, ", ") + to_json(options.table_name) + ": ");
    return std::make_unique<JsonWriter>(columns, file_, false);
  }

  void finish() override { file_.write("}}\n"); }

 private:
  OutputFile& file_;
  const char* separator_ = "";
};

}  // namespace

std::unique_ptr<TableWriter> make_json_writer(const std::vector<ResultColumn>& columns,
                                              OutputFile& file) {
  return std::make_unique<JsonWriter>(columns, file, true);
}

std::unique_ptr<BookWriter> make_json_book_writer(const Record& params, OutputFile& file) {
  return std::make_unique<JsonBookWriter>(params, file);
}

}  // namespace tare::io
