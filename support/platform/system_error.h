// Says why the system refused to read or write a file.
#pragma once

#include <string>

namespace tare::io {

// `code` is an `errno`.
std::string system_cause(int code);

}  // namespace tare::io
