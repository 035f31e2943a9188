// Prints prices again whenever the rule file or its data is saved, until Enter is pressed.
#include <chrono>
#include <cstddef>
#include <exception>
#include <future>
#include <iostream>
#include <tare.hpp>

namespace {

void print_prices(tare::Evaluation& rules) {
  const tare::Table units = rules.read("units", {"id", "price"});
  const bool passes = rules.check()["ok"].boolean();
  const auto ids = units.texts("id");
  const auto prices = units.numbers("price");
  for (std::size_t row = 0; row < units.rows(); ++row) {
    std::cout << ids[row] << ": " << prices[row] << " gold\n";
  }
  std::cout << (passes ? "the checks pass\n" : "a check fails\n");
}

void watch(tare::Evaluation& rules) {
  const auto enter = std::async(std::launch::async, [] { return std::cin.get(); });
  while (enter.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout) {
    try {
      if (rules.reload()) print_prices(rules);
    } catch (const tare::Error& error) {
      // After a save that cannot be read, `rules` still answers with the last good files.
      std::cout << error.what() << "waiting for the next save\n";
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: watch RULE_FILE\n";
    return 2;
  }
  try {
    std::cout << std::unitbuf;
    tare::Evaluation rules(tare::Model::load(argv[1]));
    print_prices(rules);
    watch(rules);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
