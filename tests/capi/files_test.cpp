// A host's say over files, and reloading when they change.
#include <malloc.h>
#include <sys/stat.h>
#include <xlsxwriter.h>

#include <array>
#include <map>
#include <set>
#include <string>

#include "support.h"

namespace tare::test {
namespace {

using Catch::Contains;

// Answers by a file's name, whatever its folder.
struct FileHost {
  std::set<std::string> refused;
  std::map<std::string, std::string> redirected;
  std::map<std::string, std::string> supplied;
  std::set<std::string> asked;

  OwnedOptions options(tare_engine engine = TARE_ENGINE_AUTO) {
    OwnedOptions made = new_options(engine);
    ok(tare_options_files(made.get(), &answer, this));
    return made;
  }

  static void answer(void* user, const char* path, tare_file_request* request) {
    FileHost& host = *static_cast<FileHost*>(user);
    const std::string name = std::filesystem::path(path).filename();
    CHECK(on_threads_own_stack());
    host.asked.insert(name);
    if (host.refused.contains(name)) tare_file_refuse(request, "not yours");
    if (host.redirected.contains(name)) tare_file_redirect(request, host.redirected[name].c_str());
    if (host.supplied.contains(name))
      tare_file_supply(request, host.supplied[name].data(), host.supplied[name].size());
  }
};

// A file of that kind, whose only `x` is `value`.
std::string file_holding(const std::string& ending, int value) {
  const std::string digits = std::to_string(value);
  if (ending == "tare") return "table t {\n x: number\n | x |\n | " + digits + " |\n}\n";
  if (ending == "csv") return "x\n" + digits + "\n";
  if (ending == "json") return R"([{"x": )" + digits + "}]";
  if (ending == "slk") return "ID;P\nC;X1;Y1;K\"x\"\nC;Y2;K" + digits + "\nE\n";
  const Folder folder;
  lxw_workbook* book = workbook_new(folder.path("made.xlsx").c_str());
  lxw_worksheet* sheet = workbook_add_worksheet(book, nullptr);
  worksheet_write_string(sheet, 0, 0, "x", nullptr);
  worksheet_write_number(sheet, 1, 0, value, nullptr);
  REQUIRE(workbook_close(book) == LXW_NO_ERROR);
  std::ifstream file(folder.path("made.xlsx"), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string rules_reading(const std::string& name) {
  if (name.ends_with(".tare")) return "import \"" + name + "\"\n";
  return "table t from \"" + name + "\" {\n x: number\n}\n";
}

// The list of every `x`, or the error of whichever step fails.
std::string every_x(const std::string& path, const tare_options* options) {
  tare_model* model = nullptr;
  if (tare_error* error = tare_load(path.c_str(), options, &model)) return failure(error);
  const OwnedEvaluation rules = evaluation_of(OwnedModel(model));
  tare_value* value = nullptr;
  if (tare_error* error = tare_eval(rules.get(), "t.x", &value)) return failure(error);
  return tare_value_json(OwnedValue(value).get());
}

OwnedEvaluation evaluation_from(const std::string& path, const tare_options* options = nullptr) {
  tare_model* model = nullptr;
  ok(tare_load(path.c_str(), options, &model));
  return evaluation_of(OwnedModel(model), options);
}

bool reloaded(const OwnedEvaluation& rules) {
  int changed = -1;
  ok(tare_reload(rules.get(), &changed));
  return changed == 1;
}

size_t bytes_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

// The size of the address space, which shows machine code and stacks that the heap does not.
size_t pages_mapped() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages;
}

}  // namespace

TEST_CASE("a host can refuse, redirect or supply every kind of file") {
  const std::string ending = GENERATE("tare", "csv", "json", "slk", "xlsx");
  const std::string name = "t." + ending;
  const Folder folder;
  const std::string rules = folder.write("rules.tare", rules_reading(name));
  folder.write(name, file_holding(ending, 1));
  FileHost host;
  const OwnedOptions options = host.options();
  CHECK(every_x(rules, options.get()) == "[1]");
  CHECK(host.asked == std::set<std::string>{"rules.tare", name});

  host = {.refused = {name}};
  CHECK_THAT(every_x(rules, options.get()),
             Contains(name + "`: the program that runs these rules does not allow it (not yours)"));
  host = {.redirected = {{name, folder.write("other", file_holding(ending, 2))}}};
  CHECK(every_x(rules, options.get()) == "[2]");
  host = {.supplied = {{name, file_holding(ending, 3)}, {"rules.tare", rules_reading(name)}}};
  CHECK(every_x(rules, options.get()) == "[3]");
  CHECK(every_x(folder.path("nowhere/rules.tare"), options.get()) == "[3]");
  host = {.refused = {"rules.tare"}};
  CHECK_THAT(every_x(rules, options.get()), Contains("does not allow it"));
}

TEST_CASE("a host is asked about a pattern, and then about each match") {
  const Folder folder;
  const std::string rules = folder.write("rules.tare", rules_reading("*.csv"));
  folder.write("a.csv", "x\n1\n");
  folder.write("b.csv", "x\n2\n");
  folder.write("c.txt", "x\n9\n");
  FileHost host{.supplied = {{"b.csv", "x\n5\n"}}};
  const OwnedOptions options = host.options();
  CHECK(every_x(rules, options.get()) == "[1, 5]");
  CHECK(host.asked == std::set<std::string>{"rules.tare", "*.csv", "a.csv", "b.csv"});
  host = {.refused = {"b.csv"}};
  CHECK_THAT(every_x(rules, options.get()), Contains("b.csv`: the program"));
  host = {.refused = {"*.csv"}};
  CHECK_THAT(every_x(rules, options.get()), Contains("does not allow it"));
  CHECK_FALSE(host.asked.contains("a.csv"));
  host = {.redirected = {{"*.csv", folder.path("b*.csv")}}};
  CHECK(every_x(rules, options.get()) == "[2]");
}

TEST_CASE("a refused file's name is not offered as a hint") {
  const Folder folder;
  const std::string rules = folder.write("rules.tare", rules_reading("secrat.csv"));
  folder.write("secret.csv", "x\n1\n");
  CHECK_THAT(every_x(rules, nullptr), Contains("did you mean `secret.csv`?"));
  FileHost host{.refused = {"secret.csv"}};
  CHECK_THAT(every_x(rules, host.options().get()), !Contains("secret.csv"));
}

TEST_CASE("another file for a table goes through the evaluation's own callback") {
  FileHost host{.supplied = {{"other.csv", "x\n7\n"}}};
  const OwnedOptions options = host.options();
  ok(tare_options_data(options.get(), "t", "other.csv"));
  CHECK(json(evaluation_of(compile(rules_reading("t.csv")), options.get()), "t.x") == "[7]");
}

TEST_CASE("a pipe or a device is not read") {
  const Folder folder;
  const std::string name = std::string("t.") + GENERATE("tare", "csv", "json", "slk", "xlsx");
  const std::string rules = folder.write("rules.tare", rules_reading(name));
  REQUIRE(mkfifo(folder.path(name).c_str(), S_IRUSR | S_IWUSR) == 0);
  CHECK_THAT(every_x(rules, nullptr), Contains("it is a pipe") || Contains("not an ordinary file"));
  FileHost host{.redirected = {{name, "/dev/null"}}};
  CHECK_THAT(every_x(rules, host.options().get()),
             Contains("it is a device") || Contains("not an ordinary file"));
}

TEST_CASE("a reload follows rules, imports and data, and keeps the last good model") {
  const Folder folder;
  const std::string top = "import \"lib.tare\"\n" + rules_reading("*.csv");
  folder.write("lib.tare", "let bonus = 1\n");
  folder.write("a.csv", "x\n10\n");
  const OwnedEvaluation rules =
      evaluation_from(folder.write("rules.tare", top + "let total = sum(t.x) + bonus\n"));
  CHECK(number(rules, "total") == 11);
  CHECK_FALSE(reloaded(rules));
  const auto total_after = [&](const std::string& name, const std::string& text) {
    folder.write(name, text);
    CHECK(reloaded(rules));
    CHECK_FALSE(reloaded(rules));
    return number(rules, "total");
  };
  const auto error_after = [&](const std::string& name, const std::string& text) {
    const double before = number(rules, "total");
    folder.write(name, text);
    std::string error = failure(tare_reload(rules.get(), nullptr));
    CHECK_FALSE(reloaded(rules));
    CHECK(number(rules, "total") == before);
    return error;
  };
  CHECK(total_after("lib.tare", "let bonus = 2\n") == 12);
  CHECK(total_after("a.csv", "x\n20\n") == 22);
  CHECK(total_after("b.csv", "x\n100\n") == 122);
  CHECK_THAT(error_after("b.csv", "x\nlots\n"), Contains("`lots`"));
  CHECK(total_after("b.csv", "x\n200\n") == 222);
  CHECK_THAT(error_after("rules.tare", top + "import \"new.tare\"\n"), Contains("no such file"));
  CHECK(total_after("new.tare", "let total = 5\n") == 5);

  tare_model* model = nullptr;
  ok(tare_evaluation_model(rules.get(), &model));
  CHECK_THAT(tare_value_json(tare_model_outline(OwnedModel(model).get())), Contains("\"total\""));
}

TEST_CASE("a reload keeps knobs and bound tables, and waits for those that no longer fit") {
  const std::string tables =
      "table t {\n key id: int\n x: number\n}\nlet total = sum(t.x) * k + extra\nparam k = 1\n";
  FileHost host{.supplied = {{"rules.tare", tables + "param extra = 0\n"}}};
  const OwnedEvaluation rules = evaluation_from("rules.tare", host.options().get());
  const std::array<double, 2> values{1, 2};
  const std::array<tare_array, 2> columns{
      {{"id", TARE_ARRAY_DOUBLE, values.data()}, {"x", TARE_ARRAY_DOUBLE, values.data()}}};
  ok(tare_bind(rules.get(), "t", columns.data(), 2, 2, nullptr, nullptr));
  ok(tare_set_number(rules.get(), "k", 10));
  ok(tare_set_number(rules.get(), "t.2.x", 4));
  host.supplied["rules.tare"] = tables + "param extra = 7\n";
  CHECK(reloaded(rules));
  CHECK(number(rules, "total") == 57);

  ok(tare_set_number(rules.get(), "extra", 8));
  host.supplied["rules.tare"] = tables + "let extra = 9\n";
  CHECK_THAT(failure(tare_reload(rules.get(), nullptr)),
             Contains("`extra` is a `let`") && Contains("knobs and tables that were set before"));
  ok(tare_set_number(rules.get(), "k", 20));
  CHECK_FALSE(reloaded(rules));
  CHECK(number(rules, "total") == 108);
  ok(tare_unset(rules.get(), "extra"));
  CHECK(reloaded(rules));
  CHECK(number(rules, "total") == 109);
}

TEST_CASE("an unset that would drop the row of a set cell is refused, and changes nothing") {
  FileHost host{.supplied = {{"rules.tare",
                              "param least = 2\ntable t from \"t.csv\" where x >= least {\n"
                              " key id: text\n x: number\n y: number\n}\nlet total = sum(t.y)\n"},
                             {"t.csv", "id,x,y\na,1,10\nb,2,20\n"}}};
  const OwnedEvaluation rules = evaluation_from("rules.tare", host.options().get());
  ok(tare_set_number(rules.get(), "least", 1));
  ok(tare_set_number(rules.get(), "t.a.y", 11));
  CHECK_THAT(failure(tare_unset(rules.get(), "least")), Contains("has no row"));
  CHECK(number(rules, "total") == 31);
  ok(tare_unset(rules.get(), nullptr));
  CHECK(number(rules, "total") == 20);
}

TEST_CASE("a `where` chooses again from the last good rows while their file is broken") {
  const Folder folder;
  folder.write("t.csv", "x\n1\n5\n");
  const std::string path = GENERATE("t.csv", "*.csv");
  const OwnedEvaluation rules =
      evaluation_from(folder.write("rules.tare", "param least = 0\ntable t from \"" + path +
                                                     "\" where x > least { x: number }\n"));
  CHECK(json(rules, "t.x") == "[1, 5]");
  folder.write("t.csv", "x\nlots\n");
  CHECK_THAT(failure(tare_reload(rules.get(), nullptr)), Contains("`lots`"));
  ok(tare_set_number(rules.get(), "least", 2));
  CHECK(json(rules, "t.x") == "[5]");
}

TEST_CASE("a reload that is cancelled is tried again") {
  FileHost host{.supplied = {{"t.csv", "x\n1\n"}}};
  const OwnedEvaluation rules =
      evaluation_of("table t from \"t.csv\" where x > 0 {\n x: number\n}\n", host.options().get());
  CHECK(json(rules, "t.x") == "[1]");
  host.supplied["t.csv"] = "x\n2\n-1\n";
  ok(tare_on_progress(rules.get(), [](void*, const char*, double) { return 0; }, nullptr));
  failure(tare_reload(rules.get(), nullptr), TARE_ERROR_CANCELLED);
  ok(tare_on_progress(rules.get(), nullptr, nullptr));
  CHECK(reloaded(rules));
  CHECK(json(rules, "t.x") == "[2]");
}

TEST_CASE("a thousand reloads leak nothing") {
  // Compiling takes milliseconds, so the JIT gets fewer turns.
  const auto [engine, turns] =
      GENERATE(std::pair(TARE_ENGINE_INTERP, 1000), std::pair(TARE_ENGINE_JIT, 100));
  const Folder folder;
  const std::string top = rules_reading("t.csv") + "param k = 1\nlet total = sum(t.x) * k + ";
  folder.write("t.csv", "x\n1\n2\n");
  const OwnedEvaluation rules =
      evaluation_from(folder.write("rules.tare", top + "0\n"), new_options(engine).get());
  ok(tare_set_number(rules.get(), "k", 2));
  int edits = 0;
  const auto edit = [&](int count) {
    for (int turn = 0; turn < count; ++turn) {
      if (turn % 10 == 0) {
        folder.write("rules.tare", top);
        failure(tare_reload(rules.get(), nullptr));
      }
      folder.write("rules.tare", top + std::to_string(++edits) + "\n");
      REQUIRE(reloaded(rules));
      REQUIRE(number(rules, "total") == 6 + edits);
    }
  };
  edit(30);
  const size_t bytes = bytes_in_use();
  [[maybe_unused]] const size_t pages = pages_mapped();
  edit(turns);
  // Freed blocks that the allocator keeps at hand count as in use.
  constexpr size_t kSlackBytes = 24'000;
  CHECK(bytes_in_use() < bytes + kSlackBytes);
// A sanitizer keeps the pages of freed blocks.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  CHECK(pages_mapped() < pages + turns);
#endif
}

}  // namespace tare::test
