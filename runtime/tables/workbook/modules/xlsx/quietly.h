// libxlsxwriter prints its failures as well as returning them. This keeps them from being seen.
#pragma once

#include <functional>

namespace tare::xlsx {

// Runs `work` with a standard error that leads nowhere, and passes on what it throws. It can use no
// file that was open before. The rest of the process prints as usual meanwhile.
void quietly(const std::function<void()>& work);

}  // namespace tare::xlsx
