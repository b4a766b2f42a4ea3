#pragma once

#include <ctime>
#include <functional>
#include <string>
#include <vector>

// For a program that runs itself, plain and under `clcheck exec` in turns, and reports the median of the rounds.

namespace overhead {

struct Cost {
    double microseconds = 0;  ///< Of one repetition.
    long grownKibibytes = 0;
};

/// `repeat(times)` does the work so many times.
Cost measure(const std::function<void(int)>& repeat, int warmUp, int times, clockid_t clock);

struct Benchmark {
    std::vector<std::string> patterns;  ///< Under `exec`, the one that is called "faulty" must fail.
    std::function<Cost(const std::string& pattern)> run;
    int rounds = 5;
    int decimals = 0;
};

/// With a pattern as its argument the program runs that, and without one it prints the table.
int main(const Benchmark& benchmark, int argc, char** argv);

}  // namespace overhead
