// Checks a rule file for a tool that carries on after mistakes.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "compiler/check/type_observer.h"
#include "compiler/model/model.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/file_access.h"

namespace tare {

// As `compile_model`, but adds the mistakes. With errors the model must not be evaluated.
std::shared_ptr<const Model> check_text(const std::string& name, std::string_view text,
                                        const FileAccess& files, Diagnostics& diagnostics,
                                        const TypeObserver& observer = {});

}  // namespace tare
