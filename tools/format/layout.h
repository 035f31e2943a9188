// Decides where lines start and how deep each is indented.
#pragma once

#include <string>

#include "tools/format/reading.h"

namespace tare::format {

std::string lay_out(const Reading& reading);

}  // namespace tare::format
