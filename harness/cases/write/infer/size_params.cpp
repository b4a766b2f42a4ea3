#include "cases/write/infer/size_params.hpp"

#include <algorithm>
#include <numeric>

#include "core/data/number.hpp"
#include "diagnose/advice/formula_reach.hpp"

namespace clcheck {
namespace {

/// How many bytes an access may lie before or after its object. Empty where its index has no formula.
std::optional<std::int64_t> overrunOf(const StudiedAccess& access, const LaunchSizes& sizes) {
    const auto reach = strictReachOf(access.offset, sizes);
    const std::size_t size =
        access.parameter < 0 ? access.objectSize : sizes.argumentSizes[static_cast<std::size_t>(access.parameter)];
    return reach ? std::optional(std::max<std::int64_t>(
                       {0, -reach->lowest,
                        reach->highest + static_cast<std::int64_t>(access.size) - static_cast<std::int64_t>(size)}))
                 : std::nullopt;
}

bool isOfBounds(const slice::Check& check) {
    return ruleOf(check) == Rule::ObjectBounds || ruleOf(check) == Rule::ArrayExtent;
}

/// Tells whether a launch at other sizes is one that its kernel is written for. What a kernel with guards still gets
/// wrong there is its own fault, and is left for `explore` to find: a `<=`, a barrier behind a guard, and local memory
/// that a guard leaves unwritten.
class LaunchJudge {
public:
    LaunchJudge(const DraftLaunch& launch, const SizeModel& model, const SizedLaunch& sized)
        : launch_(launch),
          study_(*launch.study),
          model_(model),
          sized_(sized),
          ownSizes_(sizesOfLaunch(launch.recorded)) {
        std::ranges::transform(launch.entries, std::back_inserter(partlyWritten_),
                               [](const BufferEntry* entry) { return entry != nullptr && !entry->startsWritten(); });
        ownProof_ = study_.prove(launch.recorded, partlyWritten_);
        for (const StudiedAccess& access : study_.accesses) {
            const auto overrun = overrunOf(access, ownSizes_);
            lacksFormula_ = lacksFormula_ || !overrun;
            hasOverrun_ = hasOverrun_ || overrun > 0;
            hasSuspectTest_ = hasSuspectTest_ || std::ranges::count(access.offset, true, &FormulaStep::isSuspect) != 0;
        }
    }

    [[nodiscard]] bool accepts(const ParamValues& values) const {
        if (sized_.paramOfScalar.empty()) {
            return true;
        }
        const std::optional<RecordedLaunch> resized = launchAt(values);
        return resized && staysInside(sizesOfLaunch(*resized)) && isProvedAlike(*resized);
    }

private:
    [[nodiscard]] std::optional<RecordedLaunch> launchAt(const ParamValues& values) const {
        constexpr double mostBytes = 0x1p40;
        RecordedLaunch resized = launch_.recorded;
        for (const auto& [scalar, param] : sized_.paramOfScalar) {
            const auto index = static_cast<std::size_t>(scalar);
            const Scalar type = resized.signature.parameters[index].type.element->scalar;
            if (static_cast<Number>(values[param]) > rangeOf(type).high) {
                return std::nullopt;
            }
            storeNumber(static_cast<Number>(values[param]), type,
                        std::get<HostValue>(resized.bindings[index]).contents.bytes.data());
        }
        for (const auto& [axis, formula] : sized_.global) {
            resized.range.global.at(axis) = static_cast<std::size_t>(formula.at(values));
        }
        for (std::size_t index = 0; index < resized.bindings.size(); ++index) {
            if (const auto shape = model_.shapes.find(launch_.entries[index]); shape != model_.shapes.end()) {
                auto bytes = static_cast<double>(shape->first->elementSize());
                std::ranges::for_each(shape->second, [&](const SizeFormula& size) {
                    bytes *= static_cast<double>(std::max<std::int64_t>(size.at(values), 0));
                });
                if (bytes < 1 || bytes > mostBytes) {
                    return std::nullopt;
                }
                std::get<BufferBinding>(resized.bindings[index]).size = static_cast<std::size_t>(bytes);
            }
        }
        return resized;
    }

    [[nodiscard]] bool staysInside(const LaunchSizes& sizes) const {
        const auto isNoWorse = [&](const StudiedAccess& access) {
            const BufferEntry* entry =
                access.parameter < 0 ? nullptr : launch_.entries[static_cast<std::size_t>(access.parameter)];
            const auto own = overrunOf(access, ownSizes_);
            if (!own) {
                return entry == nullptr || (access.followsData && !model_.shapes.contains(entry));
            }
            // One that is a row too far stays so, however long the rows are.
            const auto overrun = overrunOf(access, sizes);
            return overrun && (overrun <= own || (own > 0 && model_.shapes.contains(entry)));
        };
        for (std::size_t index = 0; index < partlyWritten_.size(); ++index) {
            const auto untouchedIn = [&](const LaunchSizes& launch) {
                return std::max<std::int64_t>(
                    static_cast<std::int64_t>(launch.argumentSizes[index]) - extentOfArgument(study_, index, launch),
                    0);
            };
            if (partlyWritten_[index] && untouchedIn(ownSizes_) == 0 && untouchedIn(sizes) != 0) {
                return false;
            }
        }
        return std::ranges::all_of(study_.accesses, isNoWorse);
    }

    [[nodiscard]] bool isProvedAlike(const RecordedLaunch& resized) const {
        const std::vector<slice::Check>& checks = study_.slice->checks;
        const Residue& own = ownProof_.residue;
        if (own.isEverything) {
            return !lacksFormula_ && !hasOverrun_ && !hasImage() &&
                   std::ranges::none_of(
                       checks, [](const slice::Check& check) { return ruleOf(check) == Rule::DivisionByZero; });
        }
        const proof::Proof proof = study_.prove(resized, partlyWritten_);
        const Residue& residue = proof.residue;
        const auto isNewlyOpen = [&](const slice::Check& check) {
            const std::optional<Rule> rule = ruleOf(check);
            if (isOfBounds(check)) {
                return isOpen(check, residue) && (lacksFormula_ || (hasOverrun_ && !isOpen(check, own)));
            }
            return rule && infoOf(*rule).severity == Severity::Error && infoOf(*rule).kind != Kind::BarrierDivergence &&
                   isOpen(check, residue) && !isOpen(check, own);
        };
        return !residue.isEverything && std::ranges::none_of(checks, isNewlyOpen) &&
               (own.mayNotEnd || !residue.mayNotEnd) &&
               (hasSuspectTest_ || std::ranges::includes(own.racing, residue.racing)) && writesAsMuch(resized, proof);
    }

    [[nodiscard]] bool hasImage() const {
        return std::ranges::any_of(launch_.entries,
                                   [](const BufferEntry* entry) { return entry != nullptr && entry->isImage(); });
    }

    [[nodiscard]] bool writesAsMuch(const RecordedLaunch& resized, const proof::Proof& proof) const {
        for (std::size_t index = 0; index < partlyWritten_.size(); ++index) {
            const auto writesAll = [&](const RecordedLaunch& launch, const proof::Proof& proved) {
                const auto& reach = proved.arguments[index].reach;
                return reach && reach->written.contains(Span{0, std::get<BufferBinding>(launch.bindings[index]).size});
            };
            if (partlyWritten_[index] && writesAll(launch_.recorded, ownProof_) && !writesAll(resized, proof)) {
                return false;
            }
        }
        return true;
    }

    const DraftLaunch& launch_;
    const KernelStudy& study_;
    const SizeModel& model_;
    const SizedLaunch& sized_;
    LaunchSizes ownSizes_;
    std::vector<bool> partlyWritten_;
    proof::Proof ownProof_;
    bool lacksFormula_ = false;
    bool hasOverrun_ = false;
    bool hasSuspectTest_ = false;
};

/// Widens the legal values of one param after the other, and tries each value with the others at both of their ends.
class LimitFinder {
public:
    LimitFinder(const std::vector<const DraftLaunch*>& launches, SizeModel& model) : params_(model.params) {
        judges_.reserve(launches.size());
        for (const DraftLaunch* launch : launches) {
            judges_.emplace_back(*launch, model, model.launches[judges_.size()]);
        }
    }

    /// False if it can have no other value.
    bool widen(std::size_t index) {
        constexpr std::int64_t largestMultiple = 1024;
        SizeParam& param = params_[index];
        const std::int64_t own = param.value;
        const auto acceptsRun = [&](std::int64_t first, std::int64_t step) {
            return std::ranges::all_of(std::array{0, 1, 2},
                                       [&](int count) { return accepts(index, first + count * step); });
        };
        std::int64_t& step = param.multipleOf;
        const auto canRise = [&] { return acceptsRun(own + step, step); };
        const auto canFall = [&] { return own > 3 * step && acceptsRun(own - step, -step); };
        while (!canRise() && !canFall()) {
            step *= 2;
            if (own % step != 0 || step > largestMultiple) {
                return false;
            }
        }
        for (const std::int64_t factor : {64, 8, 2}) {
            if (param.high == own && canRise() && acceptsRun(own * factor, -step)) {
                param.high = own * factor;
            }
        }
        // From the top down, so that no gap is passed over.
        std::vector<std::int64_t> lows{own - step};
        for (std::int64_t low = step; low < own; low += low < 8 * step ? step : low) {
            lows.push_back(low);
        }
        std::ranges::sort(lows, std::greater());
        for (const std::int64_t low : lows) {
            if (low < 1 || !accepts(index, low)) {
                break;
            }
            param.low = low;
        }
        return param.low != param.high;
    }

private:
    bool accepts(std::size_t index, std::int64_t value) {
        return value >= 1 &&
               std::ranges::all_of(std::array{&SizeParam::value, &SizeParam::low, &SizeParam::high}, [&](auto end) {
                   ParamValues values;
                   std::ranges::transform(params_, std::back_inserter(values), end);
                   values[index] = value;
                   const auto [verdict, isNew] = verdicts_.try_emplace(values);
                   if (isNew) {
                       verdict->second = std::ranges::all_of(
                           judges_, [&](const LaunchJudge& judge) { return judge.accepts(values); });
                   }
                   return verdict->second;
               });
    }

    std::vector<SizeParam>& params_;
    std::vector<LaunchJudge> judges_;
    std::map<ParamValues, bool> verdicts_;
};

}  // namespace

SizeModel findSizeParams(const std::vector<const DraftLaunch*>& launches, const std::set<const BufferEntry*>& pinned) {
    for (FixedScalars fixed;;) {
        SizeModel model = deriveSizeModel(launches, pinned, fixed);
        if (model.params.empty()) {
            return {};
        }
        LimitFinder finder(launches, model);
        std::size_t param = 0;
        while (param < model.params.size() && finder.widen(param)) {
            ++param;
        }
        if (param == model.params.size()) {
            return model;
        }
        for (std::size_t launch = 0; launch < launches.size(); ++launch) {
            for (const auto& [scalar, own] : model.launches[launch].paramOfScalar) {
                if (own == param) {
                    fixed.emplace(launch, scalar);
                }
            }
        }
    }
}

}  // namespace clcheck
