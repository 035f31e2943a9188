// Spells a starter's parts as the page reads them.
#include "tools/page/starter.h"

#include "runtime/analysis/records/fields.h"

namespace tare::page {
namespace {

Record left_entry(const init::FormulaReport::Left& left) {
  return {{"name", left.name},
          {"cell", left.cell},
          {"cells", records::count(left.cells)},
          {"reason", left.reason}};
}

}  // namespace

Record starter_record(const init::Request& request) {
  const init::Starter starter = init::make_starter(request);
  return {{"text", starter.text},
          {"notes", List(starter.notes.begin(), starter.notes.end())},
          {"carried", records::count(starter.formulas.carried)},
          {"total", records::count(starter.formulas.total)},
          {"left", records::list_of(starter.formulas.left, left_entry)}};
}

}  // namespace tare::page
