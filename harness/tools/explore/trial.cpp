#include "tools/explore/trial.hpp"

#include <algorithm>
#include <bit>

#include "cases/data/generate.hpp"

namespace clcheck {

bool TrialOutcome::has(const Finding& fault) const {
    return std::ranges::any_of(
        faults, [&](const Finding& found) { return found.kind == fault.kind && found.location == fault.location; });
}

std::uint64_t fingerprintOf(const Overrides& input) {
    std::uint64_t print = 0;
    const Overrides unpatched{input.params, input.seed, input.local, input.edges, input.ignoreExpected, input.refill};
    for (const std::string& word : unpatched.asOptions()) {
        print = streamKey(print, word);
    }
    for (const auto& [buffer, patch] : input.patches) {
        for (const auto& [index, number] : patch) {
            const auto rough = static_cast<double>(number);
            const auto rest = static_cast<double>(number - rough);
            print =
                randomBits(randomBits(randomBits(streamKey(print, buffer), index), std::bit_cast<std::uint64_t>(rough)),
                           std::bit_cast<std::uint64_t>(rest));
        }
    }
    return print;
}

}  // namespace clcheck
