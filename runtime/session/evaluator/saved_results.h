// Guards the results that a workbook has saved for its formulas, which only a spreadsheet can bring
// up to date.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/model/model.h"
#include "runtime/formulas/dependencies.h"
#include "runtime/formulas/mapping.h"
#include "runtime/tables/table_data.h"
#include "support/diagnostics/diagnostic.h"

namespace tare {

class Evaluator;

class SavedResults {
 public:
  explicit SavedResults(Evaluator& evaluator) : evaluator_(evaluator) {}

  // Throws `Error` if the rules read, as an input, a saved result that rests on the cell.
  void require_none_stale(const io::SourceCell& changed, const std::string& knob);
  // Why a search should leave a cell alone that holds a formula.
  Diagnostic formula_in(const io::SourceCell& cell, const std::string& knob);
  void forget() { files_.clear(); }

 private:
  // A formula's cell, and the param or column that reads it.
  struct Reader {
    formulas::CellId cell;
    std::string name;
    Span span;
    const Column* column = nullptr;
  };

  struct File {
    std::unique_ptr<formulas::Book> book;
    std::vector<Reader> readers;
    std::optional<formulas::Precedents> precedents;
    // What has been found to leave nothing stale.
    std::set<formulas::CellId> harmless;
  };

  File& file_at(const std::string& path);
  void add_reader(File& file, const std::string& path, const io::SourceCell& cell,
                  const Reader& reader);
  Diagnostic& show_formula(Diagnostic& problem, File& file, const std::string& path,
                           const Reader& reader);

  Evaluator& evaluator_;
  std::map<std::string, File> files_;
};

// The names that the rules have for a workbook's cells, from what has been read of it.
formulas::Mapping mapping_of(Evaluator& evaluator, formulas::Book& book, const std::string& path);

// A warning for each overridable column of the table whose formula does not give what the workbook
// has saved. No knob may be set.
Diagnostics find_drift(Evaluator& evaluator, int table);

// Whether `find_drift` has anything to compare.
bool may_drift(const Table& table, const TableData& data);

}  // namespace tare
