#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/data/grid.hpp"

namespace clcheck {

enum class OutputDetail {
    Summary,   ///< Counts and a digest: enough for the terminal, JUnit and SARIF.
    Pictures,  ///< Also a few megabytes of the values: for HTML, JSON and comparing devices.
};

/// A box of an output's cells. The three byte strings are zlib streams.
struct Patch {
    GridPoint origin{0, 0, 0};
    GridPoint size{1, 1, 1};  ///< In samples.
    GridPoint step{1, 1, 1};  ///< A sample stands for a block of this size, and is a faulty cell if it holds one.
    std::string expected;     ///< Empty when there is no right answer.
    std::string actual;       ///< XOR the expected bytes, so that what is right takes no room.
    std::string states;       ///< A byte per element: 1 for wrong, plus 2 for unwritten.
};

/// How many values are off by at least 2^exponent, and by less than twice that.
struct ErrorBin {
    int exponent = 0;
    std::uint64_t count = 0;
};

/// What reports need of an output, in a bounded size.
struct OutputExcerpt {
    Grid grid;
    bool hasExpected = false;
    std::string digest;  ///< Of the actual values.
    std::uint64_t unwritten = 0;
    std::optional<std::uint64_t> wronglyWritten;  ///< The mismatches that are not among the unwritten elements.
    std::vector<ErrorBin> errors;                 ///< Of those.
    std::uint64_t nonFiniteErrors = 0;
    std::vector<std::size_t> landmarks;  ///< Flat indices: the first wrong element, then the worst. Or none.
    std::vector<Patch> patches;          ///< The most telling first. The first one spans the whole output.
};

}  // namespace clcheck
