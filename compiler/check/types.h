// Turns written measures and types into checked ones.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

std::optional<SizedMeasure> define_measure(Context& context, const syntax::MeasureDecl& syntax);
// A number or dice, shown in the written measure.
Type measured_type(Context& context, TypeKind kind, const syntax::Measure& written);
Type resolve_type(Context& context, const syntax::Type& written);
// Reports a measure whose power is past the limit.
bool check_power(Context& context, const Measure& measure, Span span);
// -1 after reporting that there is none.
int resolve_table(Context& context, const syntax::Name& name);
// The type inside any lists.
const Type& innermost(const Type& type);

}  // namespace tare::check
