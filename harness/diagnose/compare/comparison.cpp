#include "diagnose/compare/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <tuple>

#include "diagnose/compare/limits.hpp"
#include "diagnose/compare/mismatch_text.hpp"
#include "diagnose/compare/scalar_types.hpp"

namespace clcheck {
namespace {

constexpr std::size_t quotedPairs = 3;

class Comparer {
public:
    Comparer(OutputComparison& output, const Tolerance& tolerance, const BufferLayout& layout)
        : output_(output),
          grid_(output.actual, layout),
          marksPerElement_(grid_.elementSize() / output.actual.type.size()) {
        for (const Slot& slot : grid_.slots()) {
            limits_.push_back(resolveLimits(tolerance, output.expected, grid_, slot));
        }
    }

    std::optional<Finding> run() {
        output_.wrong.clear();
        grid_.forEachBlock([&](std::size_t first, std::size_t count) { compareBlock(first, count); });
        output_.limits = *std::max_element(limits_.begin(), limits_.end(), [](const auto& left, const auto& right) {
            return std::tie(left.absolute, left.relative, left.ulp) <
                   std::tie(right.absolute, right.relative, right.ulp);
        });
        const std::vector<double>& allowed = output_.allowed;
        output_.tolerance = allowed.empty() ? describeLimits(output_.limits)
                                            : fmt::format("derived for each element, at most {:.2g}",
                                                          *std::ranges::max_element(allowed));
        output_.mismatches = differences_.elements;
        if (differences_.elements == 0) {
            return std::nullopt;
        }
        return mismatchFinding(output_, grid_, differences_, limits_[differences_.worst.slot]);
    }

private:
    void compareBlock(std::size_t first, std::size_t count) {
        const std::size_t start = first * grid_.elementSize();
        if (std::memcmp(&output_.actual.bytes[start], &output_.expected.bytes[start], count * grid_.elementSize()) ==
            0) {
            return;
        }
        wrongInBlock_.assign(count, 0);
        for (std::size_t slot = 0; slot < limits_.size(); ++slot) {
            withTypeOf(grid_.slots()[slot].scalar, [&](auto zero) { compareSlot<decltype(zero)>(first, slot); });
        }
        const auto wrong = static_cast<std::size_t>(std::count(wrongInBlock_.begin(), wrongInBlock_.end(), 1));
        if (wrong == 0) {
            return;
        }
        differences_.elements += wrong;
        output_.wrong.resize(output_.actual.elementCount());
        for (std::size_t index = 0; index < count; ++index) {
            output_.wrong[(first + index) * marksPerElement_] = wrongInBlock_[index];
        }
        std::sort(differences_.first.begin(), differences_.first.end());
        differences_.first.resize(std::min(differences_.first.size(), quotedPairs));
    }

    template <typename T>
    void compareSlot(std::size_t first, std::size_t slot) {
        // Locals, because a store of a byte could change any member as far as the compiler knows.
        const std::size_t stride = grid_.elementSize();
        const std::size_t start = first * stride + grid_.slots()[slot].offset;
        const std::byte* actuals = &output_.actual.bytes[start];
        const std::byte* expecteds = &output_.expected.bytes[start];
        const std::span wrong(wrongInBlock_);
        const Tolerance limits = limits_[slot];
        const double* allowed = output_.allowed.empty() ? nullptr : &output_.allowed[start / sizeof(T)];
        std::size_t toQuote = differences_.elements < quotedPairs ? quotedPairs : 0;
        for (std::size_t index = 0; index < wrong.size(); ++index) {
            const T actual = loadAs<T>(actuals + index * stride);
            const T expected = loadAs<T>(expecteds + index * stride);
            if (allowed == nullptr ? withinLimits(actual, expected, limits)
                                   : absoluteError(actual, expected) <= allowed[index * stride / sizeof(T)]) {
                continue;
            }
            wrong[index] = 1;
            if (toQuote > 0) {
                --toQuote;
                differences_.first.push_back({first + index, slot});
            }
            if (const double error = absoluteError(actual, expected); error > differences_.worstError) {
                differences_.worstError = error;
                differences_.worst = {first + index, slot};
            }
        }
    }

    OutputComparison& output_;
    ValueGrid grid_;
    std::size_t marksPerElement_;
    std::vector<Tolerance> limits_;  ///< By slot.
    std::vector<std::uint8_t> wrongInBlock_;
    Differences differences_;
};

}  // namespace

std::optional<Finding> compareOutput(OutputComparison& output, const Tolerance& tolerance, const BufferLayout& layout) {
    if (output.expected.bytes.empty()) {
        return std::nullopt;
    }
    output.rowLength = layout.rowLength;
    output.holdsStructs = !layout.fields.empty();
    return Comparer(output, tolerance, layout).run();
}

}  // namespace clcheck
