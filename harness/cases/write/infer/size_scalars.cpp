#include "cases/write/infer/size_scalars.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "cases/write/infer/index_terms.hpp"
#include "diagnose/advice/formula_reach.hpp"

namespace clcheck {
namespace {

/// How a host gets a launch's size from `value`, if this is one of the usual ways. Its param is yet to be set.
std::optional<SizeFormula> launchFormula(const RecordedLaunch& launch, std::size_t axis, std::int64_t value) {
    constexpr std::int64_t largestGroup = 1024;
    const Range& range = launch.range;
    const auto global = static_cast<std::int64_t>(range.global.at(axis));
    const auto group = static_cast<std::int64_t>(range.local ? range.local->at(axis) : 1);
    // A kernel that has one group may be written for no more.
    if (axis >= range.dimensions || range.offset.at(axis) != 0 ||
        (launch.signature.effects.dependsOnGroupSize && global == group)) {
        return std::nullopt;
    }
    for (std::int64_t step = group; step <= (range.local ? group : largestGroup); step *= 2) {
        for (const SizeFormula& formula : {SizeFormula{step, {0}, step}, SizeFormula{step, {0}, step, step}}) {
            if (formula.at({value}) == global && (formula.addend == 0 || range.local)) {
                return formula;
            }
        }
    }
    return std::nullopt;
}

/// The scalars of one launch that limit an index, and those among them that limit the ids of each axis.
struct Limits {
    std::set<int> scalars;
    std::array<std::set<int>, 3> byAxis;
    std::set<std::size_t> indexingAxes;

    explicit Limits(const DraftLaunch& launch) {
        const LaunchSizes sizes = sizesOfLaunch(launch.recorded);
        for (const StudiedAccess& access : launch.study->accesses) {
            for (const IndexTerm& term : termsOf(access.offset, sizes)) {
                add(term.varying);
            }
        }
        // Without a guard, the length of the rows that the id runs along.
        for (const AxisExtent& extent : launch.recorded.signature.ids.extents) {
            if (byAxis.at(extent.axis).empty() && sizes.integers.contains(extent.parameter)) {
                scalars.insert(extent.parameter);
                byAxis.at(extent.axis).insert(extent.parameter);
            }
        }
    }

    void add(const IndexFormula& varying) {
        const std::set<int> own = valuesOfSteps(varying, FormulaStep::Form::Parameter);
        std::set<int> axes = valuesOfSteps(varying, FormulaStep::Form::GlobalId);
        axes.merge(valuesOfSteps(varying, FormulaStep::Form::GroupId));
        scalars.insert(own.begin(), own.end());
        if (axes.size() == 1 && !usesStep(varying, FormulaStep::Form::Counter)) {
            const auto axis = static_cast<std::size_t>(*axes.begin());
            byAxis.at(axis).insert(own.begin(), own.end());
            indexingAxes.insert(axis);
        }
    }

    /// As the rows of a square matrix may, which the kernel does not count.
    [[nodiscard]] bool mayAlsoSizeAxis(const RecordedLaunch& launch, std::int64_t value) const {
        return std::ranges::any_of(indexingAxes, [&](std::size_t axis) {
            return byAxis.at(axis).empty() && launch.range.global.at(axis) == static_cast<std::size_t>(value);
        });
    }
};

/// What a scalar must be a multiple of, since an index divides it without rounding up. 0 if that cannot be told.
std::int64_t divisorOf(const KernelStudy& study, int scalar, std::int64_t value) {
    using Form = FormulaStep::Form;
    std::int64_t multiple = 1;
    for (const StudiedAccess& access : study.accesses) {
        const IndexFormula& steps = access.offset;
        for (std::size_t index = 2; index < steps.size(); ++index) {
            const std::int64_t divisor = steps[index - 1].value;
            if (steps[index].form != Form::Divide || steps[index - 1].form != Form::Constant || divisor <= 0 ||
                steps[index - 2].form != Form::Parameter || steps[index - 2].value != scalar) {
                continue;
            }
            // A loop may go on halving it.
            if (value % divisor != 0 || (divisor == 2 && usesStep(steps, Form::Counter))) {
                return 0;
            }
            multiple = std::lcm(multiple, divisor);
        }
    }
    return multiple;
}

/// A reference may go by a size that the kernel ignores.
bool hasUnusedTwin(const RecordedLaunch& launch, const LaunchSizes& sizes, std::int64_t value) {
    return std::ranges::any_of(sizes.integers, [&](const auto& other) {
        return other.second == value &&
               launch.signature.parameters[static_cast<std::size_t>(other.first)].use == ValueUse::None;
    });
}

}  // namespace

std::vector<SizeScalar> sizeScalarsOf(const DraftLaunch& launch) {
    const LaunchSizes sizes = sizesOfLaunch(launch.recorded);
    const Limits limits(launch);
    std::vector<SizeScalar> scalars;
    for (const int scalar : limits.scalars) {
        const std::int64_t value = sizes.integers.at(scalar);
        const std::int64_t multiple = divisorOf(*launch.study, scalar, value);
        if (value > 1 && value <= INT32_MAX && multiple != 0 && !hasUnusedTwin(launch.recorded, sizes, value) &&
            !limits.mayAlsoSizeAxis(launch.recorded, value)) {
            scalars.push_back({scalar, value, multiple});
        }
    }
    for (std::size_t axis = 0; axis < limits.byAxis.size(); ++axis) {
        std::map<int, SizeFormula> fitting;
        for (const int scalar : limits.byAxis.at(axis)) {
            if (const auto formula = launchFormula(launch.recorded, axis, sizes.integers.at(scalar))) {
                fitting[scalar] = *formula;
            }
        }
        for (SizeScalar& scalar : scalars) {
            if (fitting.size() == 1 && fitting.contains(scalar.parameter)) {
                scalar.global[axis] = fitting.at(scalar.parameter);
            }
        }
    }
    return scalars;
}

}  // namespace clcheck
