// Works out what a hover says about the value of each param, `let`, table and column.
#pragma once

#include <functional>
#include <string>

#include "runtime/session/evaluation.h"

namespace tare::lsp {

// Takes Markdown about "NAME" or "TABLE.COLUMN". Returning false stops the work.
using KeepValue = std::function<bool(const std::string& name, std::string text)>;

// Those that no `fit` finds, which need no data.
void describe_given_params(Evaluation& evaluation, const KeepValue& keep);
// All the rest.
void describe_results(Evaluation& evaluation, const KeepValue& keep);

}  // namespace tare::lsp
