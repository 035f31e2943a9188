// Values as a rule file spells them.
#pragma once

#include "compiler/model/model.h"

namespace tare::apply {

// Whether it reads no name, so that nothing is lost with it but a value.
bool is_plain_value(const syntax::Expr& written);

// `value` as `old` is written, which may be null. That comes to `old_value`, which tells the size
// of any other measure that it is in.
std::string literal_like(const syntax::Expr* old, const Value& old_value, const Value& value,
                         const Type& type, const Model& model);

}  // namespace tare::apply
