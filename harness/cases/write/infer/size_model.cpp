#include "cases/write/infer/size_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cases/write/infer/index_terms.hpp"
#include "cases/write/infer/size_scalars.hpp"
#include "diagnose/advice/formula_reach.hpp"

namespace clcheck {
namespace {

/// At this size the terms of lower degree no longer count, and three of them can still be multiplied exactly.
constexpr std::int64_t farOut = 1 << 15;

/// The params that no model can have.
struct Objection {
    std::vector<std::size_t> params;
};

/// Each scalar starts as a param of its own. Those that give the same size of one buffer are then joined.
class ModelMaker {
public:
    ModelMaker(const std::vector<const DraftLaunch*>& launches, const std::set<const BufferEntry*>& pinned,
               const FixedScalars& fixed)
        : launches_(launches), pinned_(pinned) {
        for (const DraftLaunch* launch : launches) {
            addLaunch(*launch, fixed);
        }
    }

    /// Throws Objection.
    SizeModel make() {
        for (std::size_t launch = 0; launch < launches_.size(); ++launch) {
            for (std::size_t argument = 0; argument < launches_[launch]->entries.size(); ++argument) {
                addArgument(launch, argument);
            }
        }
        std::erase_if(model_.shapes, [](const auto& entry) { return paramsOf(entry.second).empty(); });
        for (std::size_t param = 0; param < model_.params.size(); ++param) {
            if (std::ranges::count(sizing_, param) == 0) {
                throw Objection{{param}};
            }
        }
        return joined();
    }

    std::vector<std::pair<std::size_t, int>> scalars;  ///< By param.

private:
    void addLaunch(const DraftLaunch& launch, const FixedScalars& fixed) {
        const std::size_t number = model_.launches.size();
        SizedLaunch& sized = model_.launches.emplace_back();
        for (const SizeScalar& scalar : sizeScalarsOf(launch)) {
            if (fixed.contains({number, scalar.parameter})) {
                continue;
            }
            const std::size_t param = model_.params.size();
            sized.paramOfScalar[scalar.parameter] = param;
            leaders_.push_back(param);
            scalars.emplace_back(number, scalar.parameter);
            model_.params.push_back(
                {.name = launch.recorded.signature.parameters[static_cast<std::size_t>(scalar.parameter)].name,
                 .value = scalar.value,
                 .multipleOf = scalar.multipleOf});
            for (const auto& [axis, formula] : scalar.global) {
                (sized.global[axis] = formula).params = {param};
            }
        }
    }

    [[nodiscard]] double extentAt(std::size_t launch, std::size_t argument, const ParamValues& values) const {
        LaunchSizes sizes = sizesOfLaunch(launches_[launch]->recorded);
        for (const auto& [scalar, param] : model_.launches[launch].paramOfScalar) {
            sizes.integers[scalar] = values[param];
        }
        for (const auto& [axis, formula] : model_.launches[launch].global) {
            sizes.global.at(axis) = static_cast<std::size_t>(formula.at(values));
        }
        return static_cast<double>(extentOfArgument(*launches_[launch]->study, argument, sizes));
    }

    /// The params whose product an argument's extent grows with.
    [[nodiscard]] std::vector<std::size_t> factorsOfExtent(std::size_t launch, std::size_t argument) const {
        constexpr double tolerance = 0.05;
        const ParamValues far(model_.params.size(), farOut);
        std::vector<std::size_t> factors;
        for (const auto& [scalar, param] : model_.launches[launch].paramOfScalar) {
            ParamValues further = far;
            further[param] *= 2;
            const double degree = std::log2(extentAt(launch, argument, further) / extentAt(launch, argument, far));
            if (!(std::abs(degree - std::round(degree)) < tolerance) || degree < -tolerance) {
                throw Objection{{param}};
            }
            factors.insert(factors.end(), static_cast<std::size_t>(std::lround(degree)), param);
        }
        return factors;
    }

    /// Of all but the slowest dimension. Takes their params out of `factors`.
    [[nodiscard]] std::vector<SizeFormula> innerSizes(std::size_t launch, std::size_t argument,
                                                      std::vector<std::size_t>& factors) const {
        const DraftLaunch& draft = *launches_[launch];
        const Shape& shape = draft.entries[argument]->shape();
        if (shape.size() == 1) {
            return {};
        }
        const auto layouts = layoutsOfArgument(*draft.study, draft.recorded, argument);
        const Objection objection{factors};
        if (layouts.size() != 1 || shapeWith(layouts.front(), draft.entries[argument]->size(),
                                             draft.entries[argument]->elementSize()) != shape) {
            throw Objection(objection);
        }
        const RowStrides& strides = layouts.front();
        const auto& params = model_.launches[launch].paramOfScalar;
        std::vector<SizeFormula> sizes;
        for (std::size_t level = 0; level < strides.size(); ++level) {
            SizeFormula& size = sizes.emplace_back(SizeFormula{static_cast<std::int64_t>(shape[level + 1])});
            std::vector<int> own;
            std::ranges::set_difference(strides[level].scalars,
                                        level + 1 < strides.size() ? strides[level + 1].scalars : std::multiset<int>{},
                                        std::back_inserter(own));
            for (const int scalar : own) {
                if (scalar != IndexTerm::otherSize && !params.contains(scalar)) {
                    continue;
                }
                const auto factor =
                    scalar == IndexTerm::otherSize ? factors.end() : std::ranges::find(factors, params.at(scalar));
                if (factor == factors.end() || size.factor % model_.params[*factor].value != 0) {
                    throw Objection(objection);
                }
                size.factor /= model_.params[*factor].value;
                size.params.push_back(*factor);
                factors.erase(factor);
            }
        }
        return sizes;
    }

    /// The shape that grows as the extent does, and has the buffer's size at the launch's own values.
    [[nodiscard]] std::vector<SizeFormula> shapeOf(std::size_t launch, std::size_t argument,
                                                   const std::vector<std::size_t>& factors) const {
        constexpr double tolerance = 0.05;
        const BufferEntry& entry = *launches_[launch]->entries[argument];
        SizeFormula outer{.params = factors};
        std::vector<SizeFormula> shape = innerSizes(launch, argument, outer.params);
        const ParamValues far(model_.params.size(), farOut);
        double rows = extentAt(launch, argument, far) / static_cast<double>(entry.elementSize());
        for (const SizeFormula& size : shape) {
            rows /= static_cast<double>(size.at(far));
        }
        const double growth = rows / std::pow(static_cast<double>(farOut), static_cast<double>(outer.params.size()));
        if (growth < 1 - tolerance && shape.empty() && factors.size() == 1) {
            outer.divisor = std::llround(1 / growth);
        } else {
            outer.factor =
                outer.params.empty() ? static_cast<std::int64_t>(entry.shape().front()) : std::llround(growth);
        }
        ParamValues own;
        std::ranges::transform(model_.params, std::back_inserter(own), &SizeParam::value);
        outer.addend = static_cast<std::int64_t>(entry.shape().front()) - outer.at(own);
        // More or fewer elements count only if the index shows exactly those.
        const double error = std::abs(rows / static_cast<double>(outer.at(far)) - 1);
        if (!(outer.addend == 0 ? error < tolerance : error == 0) || outer.params.size() > (shape.empty() ? 3 : 1)) {
            throw Objection{factors};
        }
        shape.insert(shape.begin(), outer);
        return shape;
    }

    void addArgument(std::size_t launch, std::size_t argument) {
        const DraftLaunch& draft = *launches_[launch];
        const BufferEntry* entry = draft.entries[argument];
        const Parameter& parameter = draft.recorded.signature.parameters[argument];
        if (entry == nullptr || !(parameter.isRead || parameter.isWritten)) {
            return;
        }
        const bool hasFormula = extentOfArgument(*draft.study, argument, sizesOfLaunch(draft.recorded)) != 0;
        const auto factors = hasFormula ? factorsOfExtent(launch, argument) : std::vector<std::size_t>{};
        if (!factors.empty() && (pinned_.contains(entry) || !entry->canResize() ||
                                 std::get<BufferBinding>(draft.recorded.bindings[argument]).size != entry->size())) {
            throw Objection{factors};
        }
        sizing_.insert(sizing_.end(), factors.begin(), factors.end());
        const auto shape = factors.empty() ? std::vector<SizeFormula>{} : shapeOf(launch, argument, factors);
        if (const auto [known, isNew] = model_.shapes.emplace(entry, shape); !isNew) {
            join(known->second, shape);
        }
    }

    static std::vector<std::size_t> paramsOf(const std::vector<SizeFormula>& shape) {
        std::vector<std::size_t> params;
        for (const SizeFormula& size : shape) {
            params.insert(params.end(), size.params.begin(), size.params.end());
        }
        return params;
    }

    void join(const std::vector<SizeFormula>& known, const std::vector<SizeFormula>& shape) {
        const auto valueOf = [&](std::size_t param) { return model_.params[param].value; };
        const auto isAlike = [&](const SizeFormula& one, const SizeFormula& other) {
            // Which of several factors is which is not known.
            return std::tie(one.factor, one.divisor, one.addend) ==
                       std::tie(other.factor, other.divisor, other.addend) &&
                   (one.params == other.params ||
                    (one.params.size() == 1 && std::ranges::equal(one.params, other.params, {}, valueOf, valueOf)));
        };
        const auto first = paramsOf(known);
        const auto second = paramsOf(shape);
        if (!std::ranges::equal(known, shape, isAlike)) {
            throw Objection{second.empty() ? first : second};
        }
        for (std::size_t index = 0; index < first.size(); ++index) {
            const auto [kept, replaced] = std::minmax({leaders_[first[index]], leaders_[second[index]]});
            std::ranges::replace(leaders_, replaced, kept);
        }
    }

    [[nodiscard]] SizeModel joined() const {
        SizeModel model{.launches = model_.launches, .shapes = model_.shapes};
        std::vector<std::size_t> numbers;
        for (const SizeParam& param : model_.params) {
            const std::size_t leader = leaders_[numbers.size()];
            if (leader == numbers.size()) {
                numbers.push_back(model.params.size());
                model.params.push_back(param);
            } else {
                std::int64_t& multiple = model.params[numbers.emplace_back(std::size_t{numbers[leader]})].multipleOf;
                multiple = std::lcm(multiple, param.multipleOf);
            }
        }
        const auto renumber = [&](SizeFormula& size) {
            std::ranges::for_each(size.params, [&](std::size_t& param) { param = numbers[param]; });
        };
        for (SizedLaunch& launch : model.launches) {
            std::ranges::for_each(launch.paramOfScalar, [&](auto& entry) { entry.second = numbers[entry.second]; });
            std::ranges::for_each(launch.global, [&](auto& entry) { renumber(entry.second); });
        }
        std::ranges::for_each(model.shapes, [&](auto& entry) { std::ranges::for_each(entry.second, renumber); });
        return model;
    }

    const std::vector<const DraftLaunch*>& launches_;
    const std::set<const BufferEntry*>& pinned_;
    SizeModel model_;
    std::vector<std::size_t> leaders_;  ///< By param, the first that it is joined with.
    std::vector<std::size_t> sizing_;   ///< The params that give a buffer its size.
};

}  // namespace

SizeModel deriveSizeModel(const std::vector<const DraftLaunch*>& launches, const std::set<const BufferEntry*>& pinned,
                          FixedScalars& fixed) {
    for (;;) {
        ModelMaker maker(launches, pinned, fixed);
        try {
            return maker.make();
        } catch (const Objection& objection) {
            fixed.insert(maker.scalars.at(objection.params.back()));
        }
    }
}

std::int64_t extentOfArgument(const KernelStudy& study, std::size_t argument, const LaunchSizes& sizes) {
    std::int64_t extent = 0;
    for (const StudiedAccess& access : study.accesses) {
        const auto reach =
            access.parameter == static_cast<int>(argument) ? strictReachOf(access.offset, sizes) : std::nullopt;
        extent = reach ? std::max(extent, reach->highest + static_cast<std::int64_t>(access.size)) : extent;
    }
    return extent;
}

}  // namespace clcheck
