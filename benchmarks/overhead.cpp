#include "overhead.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/process/process.hpp"
#include "core/support/error.hpp"
#include "core/support/install_paths.hpp"

namespace overhead {
namespace {

long residentKibibytes() {
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE) / 1024;
}

double microsecondsOn(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

Cost costInChild(const std::string& pattern, bool checked) {
    std::vector<std::string> command{std::filesystem::canonical("/proc/self/exe"), pattern};
    if (checked) {
        command.insert(command.begin(), {clcheck::installPrefix() / "bin" / "clcheck", "exec", "--"});
    }
    const auto result = clcheck::runProcess(command);
    Cost cost;
    const bool ranAsMeant = result.status == (checked && pattern == "faulty" ? 1 : 0) &&
                            (!checked || result.errors.ends_with(" 0 launches not checked\n"));
    if (!(std::istringstream(result.output) >> cost.microseconds >> cost.grownKibibytes) || !ranAsMeant) {
        throw clcheck::Error(fmt::format("the pattern '{}' failed:\n{}", pattern, result.errors));
    }
    return cost;
}

Cost medianCost(std::vector<Cost> rounds) {
    std::ranges::sort(rounds, {}, &Cost::microseconds);
    return {rounds[rounds.size() / 2].microseconds, std::ranges::max(rounds, {}, &Cost::grownKibibytes).grownKibibytes};
}

void printOverheads(const Benchmark& benchmark) {
    fmt::print("| Pattern | Plain | Checked | Added | Ratio | Memory growth, plain | Memory growth, checked |\n");
    fmt::print("| --- | --- | --- | --- | --- | --- | --- |\n");
    for (const std::string& pattern : benchmark.patterns) {
        std::vector<Cost> plainRounds;
        std::vector<Cost> checkedRounds;
        for (int round = 0; round < benchmark.rounds; ++round) {
            plainRounds.push_back(costInChild(pattern, false));
            checkedRounds.push_back(costInChild(pattern, true));
        }
        const Cost plain = medianCost(plainRounds);
        const Cost checked = medianCost(checkedRounds);
        const auto time = [&](double microseconds) {
            return fmt::format("{:.{}f} µs", microseconds, benchmark.decimals);
        };
        fmt::print("| {} | {} | {} | {} | {:.1f}× | {} KiB | {} KiB |\n", pattern, time(plain.microseconds),
                   time(checked.microseconds), time(checked.microseconds - plain.microseconds),
                   checked.microseconds / plain.microseconds, plain.grownKibibytes, checked.grownKibibytes);
    }
}

}  // namespace

Cost measure(const std::function<void(int)>& repeat, int warmUp, int times, clockid_t clock) {
    repeat(warmUp);
    const long before = residentKibibytes();
    const double start = microsecondsOn(clock);
    repeat(times);
    return {(microsecondsOn(clock) - start) / times, residentKibibytes() - before};
}

int main(const Benchmark& benchmark, int argc, char** argv) try {
    if (argc == 2) {
        const Cost cost = benchmark.run(argv[1]);
        fmt::print("{} {}\n", cost.microseconds, cost.grownKibibytes);
    } else {
        printOverheads(benchmark);
    }
    return 0;
} catch (const std::exception& failure) {
    fmt::print(stderr, "error: {}\n", failure.what());
    return 2;
}

}  // namespace overhead
