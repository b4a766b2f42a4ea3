#include "tools/explore/shrinker.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/process/interruption.hpp"
#include "tools/explore/trial_plan.hpp"

namespace clcheck {
namespace {

class Shrinker {
public:
    Shrinker(const SearchSpace& space, const Fuzzer& fuzzer, Overrides failing, Clock::time_point deadline,
             const std::function<bool(const Overrides&)>& stillFails)
        : space_(space), fuzzer_(fuzzer), best_(std::move(failing)), deadline_(deadline), stillFails_(stillFails) {}

    Overrides shrink() {
        for (std::optional<std::uint64_t> before; before != fingerprintOf(best_) && hasTime();) {
            before = fingerprintOf(best_);
            if (!best_.patches.empty()) {
                const InputBuffers buffers = fuzzer_.buffersOf(best_);
                for (const InputBuffer& buffer : buffers.all()) {
                    takeChangesBack(buffer);
                    moveChangesToStart(buffer);
                    simplifyNumbers(buffer);
                }
            }
            while (simplifyOptions()) {
            }
        }
        return std::move(best_);
    }

private:
    [[nodiscard]] bool hasTime() const { return Clock::now() < deadline_ && interruption() == 0; }

    bool accepts(Overrides simpler) {
        if (!hasTime() || !tried_.insert(fingerprintOf(simpler)).second || !stillFails_(simpler)) {
            return false;
        }
        best_ = std::move(simpler);
        return true;
    }

    bool accepts(const InputBuffer& buffer, ContentsPatch patch) {
        return buffer.allows(patch, Reach::Free) && accepts(withPatch(best_, buffer, std::move(patch)));
    }

    bool simplifyOptions() {
        std::vector<Overrides> simpler = simplerTrials(space_, best_);
        return std::ranges::any_of(simpler, [&](Overrides& input) {
            if (!input.patches.empty() && hasTime()) {
                fuzzer_.buffersOf(input).dropIllegalPatches(input);
            }
            return accepts(std::move(input));
        });
    }

    /// All of them, then halves, quarters and so on.
    void takeChangesBack(const InputBuffer& buffer) {
        for (std::size_t chunk = std::bit_ceil(patchOf(best_, buffer).size()); chunk > 0; chunk /= 2) {
            for (std::size_t first = 0; first < patchOf(best_, buffer).size() && hasTime();) {
                ContentsPatch patch = patchOf(best_, buffer);
                const auto place = [&](std::size_t rank) {
                    return std::next(patch.begin(), static_cast<std::ptrdiff_t>(std::min(rank, patch.size())));
                };
                patch.erase(place(first), place(first + chunk));
                first += accepts(buffer, std::move(patch)) ? 0 : chunk;
            }
        }
    }

    /// Then a smaller buffer has room for them.
    void moveChangesToStart(const InputBuffer& buffer) {
        const ContentsPatch patch = patchOf(best_, buffer);
        ContentsPatch moved;
        for (const auto& [index, number] : patch) {
            const std::size_t slots = buffer.element().slots.size();
            moved[index - patch.begin()->first / slots * slots] = number;
        }
        if (buffer.isStated() && moved != patch) {
            accepts(buffer, std::move(moved));
        }
    }

    /// Integers close in on what the case has there, and fractions lose digits.
    void simplifyNumbers(const InputBuffer& buffer) {
        constexpr std::size_t mostNumbers = 32;
        const ContentsPatch before = patchOf(best_, buffer);
        for (const auto& [place, number] : before.size() <= mostNumbers ? before : ContentsPatch{}) {
            const auto takes = [&, index = place](Number simpler) {
                ContentsPatch patch = patchOf(best_, buffer);
                return buffer.put(index, simpler, patch, Reach::Free) && accepts(buffer, std::move(patch));
            };
            if (isFloating(buffer.typeAt(place))) {
                for (Number scale = 1; scale <= 1000 && std::round(number * scale) != number * scale &&
                                       !takes(std::round(number * scale) / scale);) {
                    scale *= 10;
                }
                continue;
            }
            Number failing = number;
            for (Number passing = buffer.at(place); std::abs(failing - passing) > 1 && hasTime();) {
                const Number middle = std::floor(passing + (failing - passing) / 2);
                (takes(middle) ? failing : passing) = middle;
            }
        }
    }

    const SearchSpace& space_;
    const Fuzzer& fuzzer_;
    Overrides best_;
    Clock::time_point deadline_;
    const std::function<bool(const Overrides&)>& stillFails_;
    std::unordered_set<std::uint64_t> tried_{fingerprintOf(best_)};
};

}  // namespace

Overrides shrinkInput(const SearchSpace& space, const Fuzzer& fuzzer, Overrides failing, Clock::time_point deadline,
                      const std::function<bool(const Overrides&)>& stillFails) {
    return Shrinker(space, fuzzer, std::move(failing), deadline, stillFails).shrink();
}

}  // namespace clcheck
