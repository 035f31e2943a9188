// The workloads in tuned C++: explicit vectors (AVX2 or AVX-512) and OpenMP.
#include <immintrin.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "timing.h"

#ifdef __AVX512F__
constexpr int kLanes = 8;
#define SIMD(op) _mm512_##op
#define LIBMVEC(name) "_ZGVeN8" name
#else
constexpr int kLanes = 4;
#define SIMD(op) _mm256_##op
#define LIBMVEC(name) "_ZGVdN4" name
#endif

using Floats [[gnu::vector_size(8 * kLanes)]] = double;
// A comparison gives 0 or -1 in each lane.
using Ints [[gnu::vector_size(8 * kLanes)]] = long long;
using Bits [[gnu::vector_size(8 * kLanes)]] = uint64_t;

Floats vector_pow(Floats, Floats) asm(LIBMVEC("vv_pow"));
Floats vector_exp(Floats) asm(LIBMVEC("v_exp"));

namespace {

using bench::Checksum;

Floats splat(double number) { return SIMD(set1_pd)(number); }
Floats magnitude(Floats numbers) { return Floats(Ints(numbers) & INT64_MAX); }

template <class Vector>
double sum(Vector vector) {
  double total = 0;
  for (int lane = 0; lane < kLanes; ++lane) total += static_cast<double>(vector[lane]);
  return total;
}

// Owns the raw columns of one table.
class Folder {
 public:
  Folder(std::string path, int64_t rows) : path_(std::move(path)), rows_(rows) {
    if (rows % kLanes != 0) throw std::invalid_argument("the rows must fill whole vectors");
  }

  int64_t rows() const { return rows_; }

  // Large columns ask for huge pages, as NumPy's and Tare's do.
  template <class T = double>
  const T* read(const std::string& name) {
    constexpr size_t kPage = 4096;
    constexpr size_t kLarge = size_t{4} << 20;
    const size_t bytes = rows_ * sizeof(T);
    const size_t room = (bytes / kPage + 1) * kPage;
    void* column = columns_.emplace_back(std::aligned_alloc(kPage, room), std::free).get();
    if (column == nullptr) throw std::bad_alloc();
    if (room >= kLarge) madvise(column, room, MADV_HUGEPAGE);
    const std::string path = path_ + "/" + name + ".bin";
    if (!std::ifstream(path, std::ios::binary)
             .read(static_cast<char*>(column), static_cast<std::streamsize>(bytes))) {
      throw std::runtime_error("cannot read " + path);
    }
    return static_cast<T*>(column);
  }

 private:
  std::string path_;
  int64_t rows_;
  std::vector<std::unique_ptr<void, void (*)(void*)>> columns_;
};

struct Units {
  explicit Units(Folder& folder)
      : rows(folder.rows()),
        hp(folder.read("hp")),
        armor(folder.read("armor")),
        damage(folder.read("damage")),
        cooldown(folder.read("cooldown")),
        range(folder.read("range")),
        speed(folder.read("speed")),
        cost(folder.read("cost")),
        flying(folder.read<uint8_t>("flying")) {}

  int64_t rows;
  const double *hp, *armor, *damage, *cooldown, *range, *speed, *cost;
  const uint8_t* flying;
};

Floats at(const double* column, int64_t row) { return SIMD(loadu_pd)(column + row); }

Ints at(const uint8_t* column, int64_t row) {
  long long bytes = 0;
  std::memcpy(&bytes, column + row, kLanes);
  return SIMD(cvtepu8_epi64)(_mm_cvtsi64_si128(bytes));
}

Floats dps(const Units& u, int64_t row) { return at(u.damage, row) / at(u.cooldown, row); }
Floats ehp(const Units& u, int64_t row) { return at(u.hp, row) * (1 + 0.06 * at(u.armor, row)); }

// Calls `step(row, totals, counts)` for every vector of rows, on all threads.
template <class Step>
Checksum reduce(int64_t rows, Step step) {
  double total = 0;
  double count = 0;
#pragma omp parallel reduction(+ : total, count)
  {
    Floats totals{};
    Ints counts{};
#pragma omp for nowait
    for (int64_t row = 0; row < rows; row += kLanes) step(row, totals, counts);
    total += sum(totals);
    count += sum(counts);
  }
  return {total, count};
}

Checksum price(const Units& u) {
  return reduce(u.rows, [u](int64_t row, Floats& total, Ints& mispriced) {
    const Floats value =
        (5.354 * dps(u, row) * (1 + at(u.range, row) / 1000) + 0.1816 * ehp(u, row)) *
        SIMD(sqrt_pd)(at(u.speed, row) / 270) * (at(u.flying, row) == 0 ? splat(1) : splat(1.2));
    total += value;
    mispriced -= magnitude(at(u.cost, row) - value) > 0.15 * value;
  });
}

Checksum curve(const Units& u) {
  return {reduce(u.rows, [u](int64_t row, Floats& total, Ints&) {
    total += 10 * vector_pow(dps(u, row), splat(0.8)) * vector_pow(ehp(u, row), splat(0.45)) +
             50 * vector_exp(-at(u.cooldown, row));
  })[0]};
}

Checksum matchups(const Units& u) {
  const auto time_to_kill = [](Floats damage, Floats cooldown, Floats hp, Floats armor) {
    return SIMD(ceil_pd)(hp / SIMD(max_pd)(damage - armor, splat(1))) * cooldown;
  };
  double total = 0;
#pragma omp parallel for reduction(+ : total) firstprivate(u)
  for (int64_t a = 0; a < u.rows; ++a) {
    const Floats hp = splat(u.hp[a]);
    const Floats armor = splat(u.armor[a]);
    const Floats damage = splat(u.damage[a]);
    const Floats cooldown = splat(u.cooldown[a]);
    Ints wins{};
    for (int64_t b = 0; b < u.rows; b += kLanes) {
      wins -= time_to_kill(damage, cooldown, at(u.hp, b), at(u.armor, b)) <
              time_to_kill(at(u.damage, b), at(u.cooldown, b), hp, armor);
    }
    total += sum(wins) * static_cast<double>(a);
  }
  return {total};
}

struct Duelists {
  explicit Duelists(Folder& folder)
      : rows(folder.rows()),
        hp(folder.read("hp")),
        damage(folder.read("damage")),
        armor(folder.read("armor")),
        crit(folder.read("crit")) {}

  int64_t rows;
  const double *hp, *damage, *armor, *crit;
};

bool any(Ints mask) {
#ifdef __AVX512F__
  return _mm512_test_epi64_mask(mask, mask) != 0;
#else
  return _mm256_movemask_pd(Floats(mask)) != 0;
#endif
}

// SplitMix64's output, cut to 53 bits.
Ints draw(Bits counter) {
  counter = (counter ^ counter >> 30) * 0xBF58476D1CE4E5B9;
  counter = (counter ^ counter >> 27) * 0x94D049BB133111EB;
  return Ints((counter ^ counter >> 31) >> 11);
}

// One trial in each lane, each with its own range of counters.
double win_rate(const Duelists& d, int64_t a, int64_t b) {
  constexpr int64_t kTrials = 10'000;
  constexpr uint64_t kNextDraw = 0x9E3779B97F4A7C15;
  constexpr uint64_t kNextTrial = 1024 * kNextDraw;
  const auto striker = [&d](int64_t from, int64_t to) {
    const Floats plain = splat(std::max(d.damage[from] - d.armor[to], 1.0));
    const Floats critical = splat(std::max(2 * d.damage[from] - d.armor[to], 1.0));
    const auto threshold = static_cast<long long>(std::ceil(d.crit[from] * 0x1p53));
    return [=](Bits counter) { return draw(counter) < threshold ? critical : plain; };
  };
  const auto a_strikes = striker(a, b);
  const auto b_strikes = striker(b, a);
  Bits first{};
  for (int lane = 0; lane < kLanes; ++lane) {
    first[lane] = ((a * d.rows + b) * kTrials + lane) * kNextTrial;
  }
  Ints wins{};
  for (int64_t trial = 0; trial < kTrials; trial += kLanes) {
    Bits counter = first + trial * kNextTrial;
    Floats a_hp = splat(d.hp[a]);
    Floats b_hp = splat(d.hp[b]);
    for (Ints going = ~Ints{}; any(going); counter += 2 * kNextDraw) {
      b_hp -= a_strikes(counter);
      a_hp -= b_strikes(counter + kNextDraw);
      const Ints won = b_hp <= 0;
      wins -= going & won;
      going &= ~(won | (a_hp <= 0));
    }
  }
  return sum(wins) / kTrials;
}

Checksum duels(const Duelists& d) {
  double total = 0;
  double weighted = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : total, weighted)
  for (int64_t pair = 0; pair < d.rows * d.rows; ++pair) {
    const int64_t a = pair / d.rows;
    const double rate = win_rate(d, a, pair % d.rows);
    total += rate;
    weighted += rate * static_cast<double>(a + 1);
  }
  const auto rows = static_cast<double>(d.rows);
  return {total / (rows * rows), weighted / (rows * rows * (rows + 1) / 2)};
}

template <class Table, Checksum (*kKernel)(const Table&)>
void measure(Folder& folder, int calls) {
  const Table table(folder);
  Checksum checksum = kKernel(table);
  const double seconds = bench::best_seconds(calls, [&] { checksum = kKernel(table); });
  bench::report(seconds, checksum);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 5) throw std::invalid_argument("usage: bench_tuned KERNEL FOLDER ROWS CALLS");
    const std::map<std::string, void (*)(Folder&, int)> kernels = {
        {"price", measure<Units, price>},
        {"curve", measure<Units, curve>},
        {"matchups", measure<Units, matchups>},
        {"duels", measure<Duelists, duels>},
    };
    Folder folder(argv[2], std::stoll(argv[3]));
    kernels.at(argv[1])(folder, std::stoi(argv[4]));
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 2;
  }
}
