// Excel's formulas. No alternative is tried after one that has matched an operand, so actions need
// never be undone.
#pragma once

#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/uint8.hpp>

namespace tare::formulas::rules {

using namespace tao::pegtl;

struct Gap : star<space> {};
struct NameStart : sor<alpha, one<'_', '\\'>, uint8::range<0x80, 0xff>> {};
struct NamePart : sor<NameStart, digit, one<'.', '?'>> {};
struct Word : seq<NameStart, star<NamePart>> {};
struct WordEnd : not_at<sor<NamePart, one<'(', '[', '!'>>> {};
template <char kMark>
struct Quoted : seq<one<kMark>, star<sor<two<kMark>, not_one<kMark>>>, one<kMark>> {};

struct Digits : sor<seq<plus<digit>, opt<one<'.'>, star<digit>>>, seq<one<'.'>, plus<digit>>> {};
struct Number : seq<Digits, opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>> {};
struct Text : Quoted<'"'> {};
struct ErrorValue
    : seq<one<'#'>,
          sor<string<'N', '/', 'A'>, seq<plus<sor<upper, digit, one<'/'>>>, one<'!', '?'>>>> {};

struct Column : seq<opt<one<'$'>>, rep_min_max<1, 3, alpha>> {};
struct Row : seq<opt<one<'$'>>, rep_min_max<1, 7, digit>> {};
struct Cell : seq<Column, Row, WordEnd> {};
struct Cells : sor<seq<Cell, opt<one<':'>, Cell>>, seq<Column, one<':'>, Column, WordEnd>,
                   seq<Row, one<':'>, Row, WordEnd>> {};
// `[1]` is another workbook, and `First:Last` a run of sheets.
struct SheetName : sor<Quoted<'\''>, seq<opt<one<'['>, plus<digit>, one<']'>>, star<NamePart>,
                                         opt<one<':'>, plus<NamePart>>>> {};
struct Sheet : seq<not_at<Cell>, SheetName, one<'!'>> {};
struct Name : seq<Word, WordEnd> {};
struct Place : seq<opt<Sheet>, sor<Cells, seq<ErrorValue, opt<disable<Cells>>>, Name>> {};

// In a column's name, `'` stands before a bracket or a `#`.
struct PartName : plus<sor<seq<one<'\''>, any>, not_one<'[', ']'>>> {};
struct Part : seq<Gap, one<'['>, PartName, one<']'>, Gap> {};
struct ThisRow : one<'@'> {};
struct TableName : seq<opt<Word>, one<'['>> {};
struct TablePart
    : seq<TableName, opt<ThisRow>, opt<sor<list<Part, one<',', ':'>>, PartName>>, one<']'>> {};

struct Comparison;
struct Omitted : success {};
struct FunctionName : seq<Word, one<'('>> {};
struct Argument : seq<Gap, if_then_else<at<one<',', ')'>>, Omitted, Comparison>> {};
struct Call : seq<FunctionName, Gap, if_then_else<at<one<')'>>, success, list<Argument, one<','>>>,
                  one<')'>> {};
struct ArrayStart : one<'{'> {};
struct ArrayRow : list<Comparison, one<','>> {};
struct Array : seq<ArrayStart, list<ArrayRow, one<';'>>, one<'}'>> {};
struct Group : seq<one<'('>, Comparison, one<')'>> {};
struct Operand : seq<Gap, sor<Group, Text, Array, Call, Place, Number, TablePart>, Gap> {};

// From the operator that binds most tightly. A sign binds more tightly than `^`, so `-2^2` is 4.
template <class Sign, class Side>
struct Step : seq<Sign, Side> {};
template <class Sign, class Side>
struct Chain : seq<Side, star<Step<Sign, Side>>> {};
struct Span : Chain<one<':'>, Operand> {};
struct Signed : seq<star<sor<space, one<'+', '-', '@'>>>, Span> {};
struct Percent : seq<one<'%'>, Gap> {};
struct Scaled : seq<Signed, star<Percent>> {};
struct Power : Chain<one<'^'>, Scaled> {};
struct Product : Chain<one<'*', '/'>, Power> {};
struct Sum : Chain<one<'+', '-'>, Product> {};
struct Joined : Chain<one<'&'>, Sum> {};
struct Comparison
    : Chain<sor<string<'<', '>'>, seq<one<'<', '>'>, opt<one<'='>>>, one<'='>>, Joined> {};
struct Formula : seq<Gap, opt<one<'='>>, Comparison, eof> {};

}  // namespace tare::formulas::rules
