// The grammar of a rule file: its declarations and their members.
#pragma once

#include "grammar/parser/formula_rules.h"
#include "grammar/parser/type_rules.h"

namespace tare::parser::rules {

// `(name: value, ...)`
struct Option : Make<Kind::Option, Make<Kind::Name, Word>, Expect<Is<":">, kNoOptionColon>, Value> {
};
struct Options
    : Make<Kind::Options, Enclosed<"(", ListOf<Option, kNoOption, MemberComma>, Holds::Members>> {};

// `name: type (options) = value`
struct NameHere : seq<Unless<starts_next_declaration>, NewName> {};
struct SomeName : Expect<NameHere, kNoName> {};
struct TypedName
    : seq<NameHere, Forbid<When<&In::at_second_word>, kTwoWords>, opt<Is<":">, SomeType>> {};
struct Head : seq<TypedName, opt<Options, Forbid<Is<":">, kTypeAfterOptions>>> {};
struct Assignment : seq<sor<Is<"=">, Tolerate<Is<"==">, kNotEquals>>, Value> {};
struct Definition : seq<Head, Expect<Assignment, kNoEquals>> {};

template <typename... Rules>
using Member = Make<Kind::Binding, Rules..., MemberEnd>;
template <typename Entry, const Message& Otherwise>
using Block = Enclosed<"{", Members<Entry, Otherwise>, Holds::Members>;

struct LetWord : seq<Is<"let">, at<Word>> {};
// Of all declarations only a `let` can be mistaken for a member.
struct MemberStart
    : sor<Tolerate<seq<Is<"let">, at<Identifier>>, kNeedlessLet>, Unless<starts_declaration>> {};
struct BareLet : seq<When<starts_bare_let>, Slip<kNoLet>, Definition> {};
struct LocalLet : Member<LetWord, Expect<Definition, kNoName>> {};

struct Import
    : Make<Kind::Import, Is<"import">,
           Expect<sor<FixedText<Kind::Path>, seq<NameHere, star<Is<".">, SomeName>>>, kNoImport>> {
};

struct Amount : seq<at<sor<A<TokenKind::Number, TokenKind::Bad>, Is<"(">>>, Formula> {};
struct MeasureDecl : Make<Kind::MeasureDecl, Is<"measure">, SomeName,
                          opt<Is<"=">, Expect<sor<Amount, Measure>, kNoMeasure>>> {};

struct DeclarationEnd : Expect<sor<When<starts_line>, When<is_declaration_keyword>>, kNoEnd> {};
struct Let : Make<Kind::Let, sor<seq<Is<"let">, Expect<Definition, kNoName>>, BareLet>> {};
struct ParamSource : Make<Kind::ParamSource, Is<"from">, not_at<Is<"=", ":">>,
                          Expect<FixedText<Kind::Path>, kNoPath>, opt<Options>> {};
struct Param : Make<Kind::Param, Is<"param">, Expect<Head, kNoName>,
                    opt<sor<ParamSource, Assignment>>, DeclarationEnd> {};

struct Parameter : Make<Kind::Binding, TypedName, Forbid<Is<"=">, kParameterValue>> {};
struct Signature
    : seq<NameHere,
          Expect<Make<Kind::Parameters, Enclosed<"(", ListOf<Parameter, kNoName>, Holds::Members>>,
                 kNoParameters>> {};

struct Body : Enclosed<"{",
                       seq<star<sor<LocalLet, Member<BareLet>>, opt<Comma>>,
                           Expect<Is<"return">, kNoReturn>, Value, opt<MemberComma>>,
                       Holds::Members> {};
struct Function : Make<Kind::Function,
                       sor<seq<Is<"fn">, Expect<Signature, kNoName>>,
                           seq<When<starts_bare_function>, Slip<kNoFn>, Signature>>,
                       opt<Is<"->">, SomeType>, Expect<sor<Assignment, Body>, kNoBody>> {};

struct KeyWord : Make<Kind::Key, Is<"key">, at<Word>> {};
struct ParamWord : Make<Kind::ParamWord, When<starts_row_param>, Is<"param">> {};
struct Column : Member<sor<seq<ParamWord, Expect<Head, kNoName>>,
                           seq<MemberStart, sor<seq<KeyWord, Expect<Head, kNoName>>, Head>>>,
                       opt<Assignment>> {};
struct Row : Make<Kind::Row, A<TokenKind::Row>> {};
struct RowWithoutBar
    : seq<at<sor<Word, A<TokenKind::Number>>, Unless<starts_line>, A<TokenKind::Row>>,
          Reject<kNoBar>, MemberEnd> {};
struct FileSource : seq<Is<"from">, Expect<FixedText<Kind::Path>, kNoPath>, opt<Options>,
                        opt<Make<Kind::Filter, Is<"where">, Value>>> {};
// A mistake before a block does not hide those inside it.
struct BeforeBlock
    : seq<opt<Unless<starts_line>, Expect<at<Is<"{">>, kNoColumns>>, ResumeAt<Is<"{">>> {};
struct Table : Make<Kind::Table, Is<"table">, SomeName, sor<FileSource, star<Clause>>, BeforeBlock,
                    Expect<Block<sor<Row, RowWithoutBar, Column>, kNoColumn>, kNoColumns>> {};

template <Kind K>
struct Key : sor<FixedText<K>, Make<K, opt<Is<"-">>, A<TokenKind::Number>>> {};
template <Kind K>
struct UnitKey : Expect<sor<Key<K>, Make<K, Identifier>>, kNoKey> {};
struct Setting
    : Member<MemberStart, NewName,
             Expect<sor<Assignment, seq<Tolerate<Is<":">, kNotEquals>, Value>>, kNoEquals>> {};
struct Unit : Make<Kind::Unit, Is<"unit">, UnitKey<Kind::Name>, Expect<Is<"in">, kNoUnitTable>,
                   Expect<Make<Kind::TableName, Identifier>, kNoTableName>,
                   opt<Is<"like">, UnitKey<Kind::Like>>, ResumeAt<Is<"{">>,
                   Expect<Block<Setting, kNoMember>, kNoBlock>> {};

struct ExceptKeys : seq<Key<Kind::Key>, star<Comma, Key<Kind::Key>>, opt<Comma>> {};
struct Exception
    : Make<Kind::Exception, Is<"except">,
           Expect<sor<seq<Is<"where">, Value>, ExceptKeys>, kNoExceptKey>,
           Expect<Is<"because">, kNoBecause>, Expect<FixedText<Kind::Reason>, kNoReason>> {};
struct Check : Make<Kind::Check, Is<"check", "warn">, Expect<FixedText<Kind::Name>, kNoCheckName>,
                    star<Clause>, Expect<Is<":">, kNoCheckColon>, Value,
                    opt<Make<Kind::Message, Is<"else">, Value>>, ResumeAt<Is<"except">>,
                    star<Exception, ResumeAt<Is<"except">>>> {};

struct FitColumn : star<Is<".">, SomeName> {};
struct Fit : Make<Kind::Fit, Is<"fit">, SomeName, FitColumn,
                  star<Comma, Make<Kind::Name, Identifier>, FitColumn>, opt<Comma>, opt<Options>,
                  star<Clause>, Expect<Is<":">, kNoFitColon>, Value> {};

struct State : Member<MemberStart, Definition> {};

struct StateGroup : Make<Kind::StateGroup, at<Identifier, Is<"for">>, NewName, star<Clause>,
                         Expect<Block<State, kNoMember>, kNoBlock>, MemberEnd> {};

struct Statement;
struct Statements : Expect<Make<Kind::Block, Block<Statement, kNoStatement>>, kNoStatements> {};
struct Change
    : Make<Kind::Change, When<starts_change>, Make<Kind::Formula, Postfix>,
           Expect<Operator<Is<"=", "+=", "-=", "*=", "/=">>, kNoEquals>, Value, MemberEnd> {};
struct Branch : Make<Kind::Branch, Is<"if">, Value, Statements,
                     opt<Is<"else">, sor<seq<at<Is<"if">>, Nested<Branch>>, Statements>>> {};
struct Loop : Make<Kind::Loop, Clause, star<Clause>, Statements> {};
struct Statement
    : sor<seq<Unless<starts_member>, sor<Branch, Loop>, MemberEnd>, LocalLet, Change, State> {};

struct Scenario : Make<Kind::Scenario, Is<"scenario">, SomeName, Statements> {};

struct NextSection : seq<opt<MemberComma>, ResumeAt<When<starts_sim_section>>> {};
template <Kind K, Spelling Keyword, typename Entry>
struct Section : seq<Make<K, Is<Keyword>, Expect<Block<Entry, kNoMember>, kNoBlock>>, NextSection> {
};
struct Until : seq<Is<"until">, Value, opt<Options>, NextSection> {};
struct Sections : seq<Expect<Section<Kind::Start, "start", sor<StateGroup, State>>, kNoStart>,
                      Expect<Section<Kind::Step, "step", Statement>, kNoStep>,
                      Expect<Until, kNoUntil>, opt<Section<Kind::End, "end", State>>> {};
struct Sim : Make<Kind::Sim, Is<"sim">, Expect<Signature, kNoName>,
                  Expect<Enclosed<"{", Sections>, kNoSimBody>> {};

struct Show : Make<Kind::Show, Is<"show", "plot">, Value, opt<Options>> {};

struct Declaration : Make<Kind::Declaration, When<&In::begin_declaration>,
                          opt<Unless<starts_bare_function>, When<&In::mend_keyword>>,
                          sor<Let, Import, MeasureDecl, Param, Function, Table, Unit, Check, Fit,
                              Sim, Show, Scenario, Reject<kNoDeclaration>>,
                          DeclarationEnd, ResumeAt<When<&In::at_next_declaration>>> {};

struct RuleFile : star<Declaration> {};

}  // namespace tare::parser::rules
