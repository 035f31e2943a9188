// Lays out every command's help as a man page.
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/command/commands/commands.h"
#include "tools/command/options/help.h"
#include "tools/manual/manual.h"

namespace tare::manual {
namespace {

// Text as roff that prints it unchanged, so that an example can be pasted. Code becomes bold.
std::string roff(std::string_view text) {
  std::string result;
  bool in_code = false;
  for (const char character : text) {
    if (character == '`') {
      in_code = !in_code;
      result += in_code ? "\\fB" : "\\fR";
    } else if (character == '\'') {
      result += "\\(aq";
    } else if (character == '\\') {
      result += "\\e";
    } else if (character == '-') {
      result += "\\-";
    } else {
      if (character == '.' && (result.empty() || result.back() == '\n')) result += "\\&";
      result += character;
    }
  }
  return result;
}

std::string entry(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(meaning));
}

std::string option_entries(std::span<const cli::Option> options) {
  std::string text;
  for (const cli::Option& option : options) text += entry(cli::option_term(option), option.help);
  return text;
}

std::string command_section(const cli::Command& command) {
  std::string text =
      fmt::format(".SS tare {} {}\n{}.\n{}\n{}", command.name, roff(command.usage),
                  roff(command.summary), roff(command.details), option_entries(command.options));
  text += command.common_options.empty() ? ".PP\nExamples:\n"
                                         : ".PP\nIt also takes the common options. Examples:\n";
  for (const cli::Example& example : command.examples) text += entry(example.line, example.purpose);
  return text;
}

}  // namespace

std::string man_page() {
  std::string sections;
  std::vector<cli::Option> common;
  for (const cli::Command* command : cli::commands()) {
    sections += command_section(*command);
    for (const cli::Option& option : command->common_options) {
      if (std::ranges::count(common, option.name, &cli::Option::name) == 0)
        common.push_back(option);
    }
  }
  return fmt::format(R"(.TH TARE 1 "" "Tare {}" "User Commands"
.nh
.ad l
.SH NAME
tare \- work out what the things in a game are worth, and check its balance
.SH SYNOPSIS
.nf
\fBtare\fR \fICOMMAND\fR ...
\fBtare\fR \fIFILE\fR
\fBtare \-\-version\fR
.fi
.SH DESCRIPTION
A rule file says what the rows of your tables are worth, and what must always hold.
\fBtare\fR \fIFILE\fR is the same as \fBtare run\fR \fIFILE\fR.
\fBtare\fR \fICOMMAND\fR \fB\-\-help\fR prints one command's part of this page.
.SH COMMANDS
{}.SH COMMON OPTIONS
{}.SH EXIT STATUS
0 if all is well, 1 if a check failed or a search found nothing, and 2 for an error.
)",
                     TARE_VERSION, sections, option_entries(common));
}

}  // namespace tare::manual
