// Writes a table as an array with one object on each line.
#include "runtime/tables/write/writers.h"
#include "support/json/json.h"

namespace tare::io {
namespace {

class JsonWriter : public TableWriter {
 public:
  JsonWriter(const std::vector<ResultColumn>& columns, OutputFile& file) : file_(file) {
    for (const ResultColumn& column : columns) json_.add_column(column.name);
  }

  void write(std::span<const ResultRow> rows) override {
    for (const ResultRow& row : rows) file_.write(json_.row(row));
  }

  void finish() override { file_.write(json_.ending()); }

 private:
  OutputFile& file_;
  JsonRows json_;
};

}  // namespace

std::unique_ptr<TableWriter> make_json_writer(const std::vector<ResultColumn>& columns,
                                              OutputFile& file) {
  return std::make_unique<JsonWriter>(columns, file);
}

}  // namespace tare::io
