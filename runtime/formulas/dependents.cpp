// Walks from each changed cell to those that read it, and uses each reference once.
#include "runtime/formulas/dependents.h"

#include <map>

#include "runtime/formulas/dependencies.h"

namespace tare::formulas {
namespace {

// The formulas that read each area, until it is found to hold a change.
class AreaReaders {
 public:
  explicit AreaReaders(Book& book) {
    for (size_t sheet = 0; sheet < book.sheet_count(); ++sheet) {
      for (const io::FormulaCell& formula : book.sheet(sheet).formulas) {
        const CellId cell{sheet, formula.address};
        for (const Area& area : precedents(book, cell)) add(area, cell);
      }
    }
  }

  void take(CellId changed, std::vector<CellId>& into) {
    const auto take_from = [&](Areas& areas, Areas::iterator found) {
      into.insert(into.end(), found->second.begin(), found->second.end());
      return areas.erase(found);
    };
    const Area alone{changed.sheet, changed.address, changed.address};
    if (const auto found = cells_.find(alone); found != cells_.end()) take_from(cells_, found);
    for (const Line& line :
         {Line{changed.sheet, false, changed.address.column},
          Line{changed.sheet, true, changed.address.row}, Line{changed.sheet, false, SIZE_MAX}}) {
      const auto found = ranges_.find(line);
      if (found == ranges_.end()) continue;
      Areas& areas = found->second;
      for (auto at = areas.begin();
           at != areas.end() && at->first.first.row <= changed.address.row;)
        at = at->first.contains(changed) ? take_from(areas, at) : std::next(at);
    }
  }

 private:
  using Areas = std::map<Area, std::vector<CellId>>;
  // A sheet, and the one row (if true) or column that a range lies in; `SIZE_MAX` for a block.
  using Line = std::tuple<size_t, bool, size_t>;

  void add(const Area& area, CellId reader) {
    const bool is_row = area.height() == 1;
    const size_t line = is_row ? area.first.row : area.width() == 1 ? area.first.column : SIZE_MAX;
    (area.is_cell() ? cells_ : ranges_[{area.sheet, is_row, line}])[area].push_back(reader);
  }

  Areas cells_;
  std::map<Line, Areas> ranges_;
};

}  // namespace

std::set<CellId> dependents(Book& book, std::span<const CellId> changed) {
  AreaReaders readers(book);
  std::vector<CellId> left;
  for (const CellId& cell : changed) readers.take(cell, left);
  std::set<CellId> stale;
  while (!left.empty()) {
    const CellId cell = left.back();
    left.pop_back();
    if (stale.insert(cell).second) readers.take(cell, left);
  }
  return stale;
}

}  // namespace tare::formulas
