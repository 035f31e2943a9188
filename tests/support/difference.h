// Says where two texts part, so that a failed test need not print both whole.
#pragma once

#include <string>
#include <string_view>

namespace tare::test {

// Empty if they are the same.
std::string difference(std::string_view expected, std::string_view actual);

}  // namespace tare::test
