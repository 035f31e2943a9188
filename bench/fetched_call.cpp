// Times a fetched function beside the same formula as a C function that cannot be inlined.
#include <array>
#include <cmath>
#include <cstdio>
#include <string_view>
#include <tare.hpp>

#include "timing.h"

namespace {

constexpr std::string_view kRules = R"(
param armor_factor = 0.06
fn ehp(hp, armor) = hp * (1 + armor_factor * armor)
fn price(hp, armor) = (5.354 * hp / (armor + 1) + 0.1816 * ehp(hp, armor)) * sqrt(hp / 270)
fn power(hp, armor) = 10 * hp ^ 0.8 * ehp(hp, armor) ^ 0.45
)";

double ehp(double hp, double armor) { return hp * (1 + (0.06 * armor)); }

double price(double hp, double armor) {
  return ((5.354 * hp / (armor + 1)) + (0.1816 * ehp(hp, armor))) * std::sqrt(hp / 270);
}

double power(double hp, double armor) {
  return 10 * std::pow(hp, 0.8) * std::pow(ehp(hp, armor), 0.45);
}

constexpr int kCalls = 2'000'000;

template <class Function>
double nanoseconds(const Function& function, double& checksum) {
  const double seconds = bench::best_seconds(1, [&] {
    double total = 0;
    for (int call = 0; call < kCalls; ++call) total += function(50 + (call & 1023), call & 15);
    checksum = total;
  });
  return seconds / kCalls * 1e9;
}

bool compare(tare::Evaluation& rules, const char* name, double (*known)(double, double)) {
  double (*volatile const native)(double, double) = known;
  const tare::Function fetched = rules.fetch(name);
  const tare_function* const handle = fetched.get();
  double theirs = 0;
  double ours = 0;
  const double in_c = nanoseconds(native, theirs);
  const double in_tare = nanoseconds(
      [handle](double hp, double armor) {
        const std::array arguments{hp, armor};
        return tare_function_call(handle, arguments.data());
      },
      ours);
  const bool agrees = std::abs(ours - theirs) <= 1e-12 * theirs;
  std::printf("  %-8s%8.2f%8.2f%8.2f%s\n", name, in_c, in_tare, in_tare / in_c,
              agrees ? "" : "  the results DIFFER");
  return agrees;
}

}  // namespace

int main() {
  tare::Evaluation rules(tare::Model::compile("calls.tare", kRules));
  std::printf("\ncall: nanoseconds for one call\n  %-8s%8s%8s%8s\n", "", "C", "fetched", "ratio");
  bool agreed = compare(rules, "ehp", ehp);
  agreed &= compare(rules, "price", price);
  agreed &= compare(rules, "power", power);
  return agreed ? 0 : 1;
}
