// Lets PEGTL prove that no rule can loop without reading anything.
#include <catch2/catch.hpp>
#include <tao/pegtl/contrib/analyze.hpp>

#include "grammar/parser/declaration_rules.h"
#include "grammar/parser/token_rules.h"

TEST_CASE("every cycle in the grammar makes progress") {
  CHECK(tao::pegtl::analyze<tare::parser::token_rules::Tokens>() == 0);
  CHECK(tao::pegtl::analyze<tare::parser::rules::RuleFile>() == 0);
  CHECK(tao::pegtl::analyze<tare::parser::rules::WholeFormula>() == 0);
}
