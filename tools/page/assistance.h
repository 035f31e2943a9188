// What the page's editor asks of `tools/assist`, as JSON. A place is a line and a UTF-16 column.
#pragma once

#include "tools/assist/assist.h"
#include "tools/page/request.h"

namespace tare::page {

// The mistakes in the file `asked.name`, and what to offer and to say at `asked.offset`.
Record assistance(const assist::Analysis& analysis, const Request& asked);

}  // namespace tare::page
