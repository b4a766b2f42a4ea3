// A NaN or an infinity spreads by itself, so no mark has to follow it. It reaches an output if that output changes when
// the value is replaced by a finite one where it is made.

#include "engine/non_finite/origin_search.hpp"

#include <fmt/core.h>

#include "diagnose/advice/relate_findings.hpp"
#include "engine/non_finite/origin_finding.hpp"
#include "engine/replay/failure.hpp"

namespace clcheck {
namespace {

using Setting = SwitchedReplays::Setting;
using ValueClasses = std::vector<std::uint8_t>;

constexpr MakingKey lanesOfKey = 1 << CLC_KEY_ITEM_SHIFT;

/// Replays that differ from one setting in a single maker, which keeps what it makes or has it replaced.
struct MakerTest {
    Setting setting;
    ValueClasses classes;  ///< That the setting gives.
    bool keeps = false;
};

class OriginSearch {
public:
    OriginSearch(const ReplayContext& context, const std::vector<NonFiniteValue>& values, SwitchedKernels& kernels)
        : context_(context), values_(values), replays_(context, values, kernels), real_(replays_.run({})) {}

    /// Gives the index of a value whose origin it cannot tell, and the reason.
    std::optional<std::pair<std::size_t, std::string>> run() {
        // Inputs and constants are made finite for the first rule, or a test that chooses one would seem to pass the
        // value on. For the second, only they give infinities.
        search(Rule::NonFiniteMade, {.replaced = {Rule::NonFiniteMade}, .replacesMeant = true});
        search(Rule::NanOfInfinities, {.replaced = {Rule::NonFiniteMade, Rule::NanOfInfinities}});
        report();
        if (isCutShort_) {
            return {{0, "the time for replays ran out"}};
        }
        if (origins_.empty() && std::ranges::count(real_.classes, 0) != 0) {
            return {{std::ranges::find(real_.classes, 0) - real_.classes.begin(), "a replay does not give them again"}};
        }
        if (const auto value = origins_.empty() ? firstNotMeant() : std::nullopt) {
            return {{*value, "no operation that clcheck watches makes them"}};
        }
        return std::nullopt;
    }

private:
    /// A value that is still there when inputs and constants are finite, and all that is watched is replaced.
    std::optional<std::size_t> firstNotMeant() {
        if (!real_.usesMeant) {
            return 0;
        }
        const ValueClasses classes =
            replays_.run({.replaced = {Rule::NonFiniteMade, Rule::NanOfInfinities}, .replacesMeant = true}).classes;
        const auto left = std::ranges::find_if(classes, [](std::uint8_t made) { return made != 0; });
        return left == classes.end() ? std::nullopt : std::optional<std::size_t>(left - classes.begin());
    }

    /// `none` replaces all that the rule's makers make.
    void search(Rule rule, const Setting& none) {
        Setting all = none;
        for (const auto& [maker, makings] : real_.makers) {
            if (maker.rule == rule) {
                all.switches[maker] = {};
            }
        }
        const bool isOfInfinities = rule == Rule::NanOfInfinities;
        if (all.switches.empty() || !context_.record.settings().checks.has(rule)) {
            return;
        }
        const SwitchedReplays::Outcome base = isOfInfinities || real_.usesMeant ? replays_.run(all) : real_;
        isOpen_.assign(values_.size(), false);
        for (std::size_t index = 0; index < values_.size(); ++index) {
            const unsigned made = base.classes[index];
            isOpen_[index] = real_.classes[index] != 0 && (isOfInfinities ? made == CLC_NAN : made != 0);
        }
        if (std::ranges::count(isOpen_, true) == 0) {
            return;
        }
        // Two infinities that are added each suffice for the result. Of two that are divided, the divisor is only
        // needed for it.
        const MakerTest suffices{none, replays_.run(none).classes, true};
        const MakerTest isNeeded{all, base.classes, false};
        for (const auto& [maker, chosen] : all.switches) {
            isCutShort_ = isCutShort_ || replays_.areSpent();
            if (!isCutShort_ && base.makers.contains(maker) && !judge(maker, suffices)) {
                judge(maker, isNeeded);
            }
        }
        for (auto& [origin, test] : std::exchange(found_, {})) {
            chooseExample(origin, *test);
            origins_.push_back(std::move(origin));
        }
    }

    bool judge(const Maker& maker, const MakerTest& test) {
        const std::vector<std::size_t> changed = changedBy(maker, test, endOfKeys);
        if (!changed.empty()) {
            found_.emplace_back(NonFiniteOrigin{maker, real_.makers.at(maker).first, changed.front(), changed.size()},
                                &test);
        }
        return !changed.empty();
    }

    /// The values that change with what the maker makes under keys before `end`.
    std::vector<std::size_t> changedBy(const Maker& maker, const MakerTest& test, MakingKey end) {
        Setting setting = test.setting;
        setting.switches[maker] = test.keeps ? MakerSwitch{.keptUntil = end} : MakerSwitch{.keptFrom = end};
        const ValueClasses classes = replays_.run(setting).classes;
        std::vector<std::size_t> changed;
        for (std::size_t index = 0; index < classes.size(); ++index) {
            if (isOpen_[index] && classes[index] != test.classes[index] && (!test.keeps || classes[index] != 0)) {
                changed.push_back(index);
            }
        }
        return changed;
    }

    /// Some of what a maker makes may be dropped, so this bisects for the first that is not. That is mostly the first.
    void chooseExample(NonFiniteOrigin& origin, const MakerTest& test) {
        const MakingKey lanes = parseElementType(origin.maker.type).value_or(ElementType{}).lanes;
        MakingKey low = origin.example;
        MakingKey high = MakingKey{context_.recording.launches.size()} << CLC_KEY_LAUNCH_SHIFT;
        std::size_t value = origin.value;
        for (MakingKey stride = lanes; high - low > 1; stride = std::max(stride * 4, lanesOfKey + lanes)) {
            if (replays_.areSpent()) {
                return;
            }
            const MakingKey middle = low + std::min(stride, (high - low) / 2);
            const std::vector<std::size_t> changed = changedBy(origin.maker, test, middle);
            (changed.empty() ? low : high) = middle;
            value = changed.empty() ? value : changed.front();
            stride = std::min(stride, high);
        }
        origin.example = low;
        origin.value = value;
        origin.isExampleTested = true;
    }

    /// The operands come from a replay in which nothing is replaced.
    SwitchedReplays::Outcome watchExamples() {
        Setting setting;
        for (const NonFiniteOrigin& origin : origins_) {
            setting.switches[origin.maker].watched = origin.example;
        }
        return replays_.run(setting);
    }

    void report() {
        if (origins_.empty()) {
            return;
        }
        SwitchedReplays::Outcome watched = watchExamples();
        bool isAnyUnseen = false;
        for (NonFiniteOrigin& origin : origins_) {
            // A stand-in has made that one, or the order of atomics.
            if (watched.makers[origin.maker].watchedClass == 0) {
                origin.example = real_.makers.at(origin.maker).first;
                origin.isExampleTested = false;
                isAnyUnseen = true;
            }
        }
        watched = isAnyUnseen ? watchExamples() : std::move(watched);
        for (const NonFiniteOrigin& origin : origins_) {
            if (const Makings& makings = watched.makers[origin.maker]; makings.watchedClass != 0) {
                Finding finding = findingOfOrigin(origin, makings, values_[origin.value], context_.recording);
                addFeeders(finding, *makings.source);
                finding.parties = {origin.maker.kernel};
                context_.record.add({std::move(finding)}, origin.maker.kernel);
            }
        }
    }

    /// A read outside an object gives zero, for instance, and so may be the cause.
    void addFeeders(Finding& finding, const CheckedSource& source) const {
        std::vector<Finding> earlier = context_.record.result().findings;
        std::erase_if(earlier, [](const Finding& other) { return other.kind == Kind::NonFinite; });
        std::vector<Finding*> all{&finding};
        std::ranges::transform(earlier, std::back_inserter(all), [](Finding& other) { return &other; });
        relateFindings(all, source);
    }

    const ReplayContext& context_;
    const std::vector<NonFiniteValue>& values_;
    SwitchedReplays replays_;
    SwitchedReplays::Outcome real_;
    std::vector<bool> isOpen_;  ///< By value: whether the makers that are being judged may have made it.
    std::vector<std::pair<NonFiniteOrigin, const MakerTest*>> found_;
    std::vector<NonFiniteOrigin> origins_;
    bool isCutShort_ = false;
};

}  // namespace

void assumeNonFiniteMeant(RunResult& run, const std::string& output, const std::string& reason) {
    run.assumptions[std::string(nameOf(Kind::NonFinite))] =
        fmt::format("the NaNs or infinities in `{}` are meant; their origin is not known, because {}", output, reason);
}

void findNonFiniteOrigins(const ReplayContext& context, const std::vector<NonFiniteValue>& values,
                          SwitchedKernels* keptKernels) {
    if (values.empty() || !context.canBeChecked || !context.record.settings().checks.has(Kind::NonFinite)) {
        return;
    }
    RunResult& result = context.record.result();
    const auto assume = [&](std::size_t value, const std::string& reason) {
        assumeNonFiniteMeant(result, context.recording.buffers[values[value].buffer].name, reason);
    };
    // This stands if a replay crashes or hangs.
    assume(0, "a replay did not come to its end");
    context.record.publish();
    const std::string failure = failureOf([&] {
        SwitchedKernels own;
        const auto unknown = OriginSearch(context, values, keptKernels != nullptr ? *keptKernels : own).run();
        unknown ? assume(unknown->first, unknown->second)
                : void(result.assumptions.erase(std::string(nameOf(Kind::NonFinite))));
    });
    if (!failure.empty()) {
        assume(0, failure);
    }
}

}  // namespace clcheck
