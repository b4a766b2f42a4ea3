#pragma once

#include <array>
#include <functional>
#include <random>

#include "tests/checks/random_kernel.hpp"

// The expressions of random kernels. Every value lies between 0 and 1023.
namespace clcheck::test {

/// The first three differ between work-items. The counters are those of the loops, from the outermost.
inline constexpr std::array<const char*, 12> variableNames{"a", "b",      "c",  "lid", "gid", "u",
                                                           "w", "shared", "k0", "k1",  "k2",  "k3"};
enum Variable { VaryingCount = 3, LocalId = 3, GlobalId, FirstScalar, SecondScalar, SharedValue, FirstCounter };

/// A group's local memory. Each work-item writes only its own element.
struct HostTile {
    std::array<int, RandomKernel::groupSize> values{};
    /// Since the last barrier.
    std::set<int> written;
    std::set<int> readByOthers;
};

struct HostItem {
    enum class Flow { Running, Broke, Continued, Returned };
    std::array<int, variableNames.size()> variables{};
    Flow flow = Flow::Running;
    RandomKernel* kernel = nullptr;
    HostTile* tile = nullptr;
};

struct RandomValue {
    std::string text;
    std::function<int(const HostItem&)> of;
};

class RandomValues {
public:
    RandomValues(unsigned seed, bool hasFaults) : random_(seed), hasFaults_(hasFaults) {}

    /// From 0 to `count` - 1. The standard's distributions differ between libraries.
    int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }

    unsigned line = 1;  ///< Where the next value stands.
    int counters = 0;   ///< How many are in scope.
    bool usesSharedValue = false;

    RandomValue varying(int depth = 2);
    RandomValue varyingCondition();
    /// From 0 to 3, and the same in a whole group as long as the counters are.
    RandomValue uniform();
    /// A read of `in`, or of local memory.
    RandomValue element(bool ofTile, int depth);

private:
    bool plantsFault() { return hasFaults_ && below(4) == 0; }
    RandomValue quotient(const RandomValue& left, const RandomValue& right);
    RandomValue product(const RandomValue& left, const RandomValue& right);

    std::mt19937 random_;
    bool hasFaults_;
};

}  // namespace clcheck::test
