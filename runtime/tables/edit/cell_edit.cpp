// Words the refusals that all formats share.
#include "runtime/tables/edit/cell_edit.h"

#include <fmt/format.h>

#include "runtime/tables/cells/flaw.h"
#include "support/text/wording.h"

namespace tare::io {

Error CellEdit::refusal(std::string_view cause, std::string help) const {
  return Error(located(error(fmt::format("cannot write `{}`: {}", printable(name), cause))
                           .suggest(help.empty() ? "make this change by hand" : std::move(help)),
                       place));
}

Error CellEdit::no_column_refusal() const {
  return refusal(fmt::format("the table's rows have no column for `{}`", column.name),
                 "add the column to its header first");
}

Error CellEdit::formula_refusal() const {
  return refusal("it is worked out by a formula, which would be lost",
                 "change what the formula reads, or replace the formula by hand");
}

}  // namespace tare::io
