#pragma once

#include <cstdint>

#include "cases/data/generate.hpp"

namespace clcheck {

/// The choices of a search, which are the same on every machine.
class Dice {
public:
    explicit Dice(std::uint64_t key) : key_(key) {}

    std::uint64_t bits() { return randomBits(key_, draws_++); }
    std::size_t below(std::size_t limit) { return bits() % limit; }
    bool oneIn(std::size_t chances) { return below(chances) == 0; }
    const auto& among(const auto& choices) { return choices[below(std::size(choices))]; }

private:
    std::uint64_t key_;
    std::uint64_t draws_ = 0;
};

}  // namespace clcheck
