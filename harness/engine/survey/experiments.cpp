#include "engine/survey/experiments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/build_options.hpp"
#include "core/support/error.hpp"
#include "diagnose/trace/first_difference.hpp"
#include "engine/recording/wide_recording.hpp"
#include "engine/survey/output_difference.hpp"
#include "engine/trace/traced_replays.hpp"

namespace clcheck {
namespace {

/// A traced replay, with what it leaves in each argument that the launch writes.
struct Trial {
    Trial(const ReplayContext& context, Observation observation, const std::vector<std::size_t>& outputs, bool mayRace)
        : replays(context, {.isOptional = true, .observation = observation, .mayRace = mayRace}) {
        for (const std::size_t argument : outputs) {
            states.push_back({std::get<BufferBinding>(context.recording.launches.front().bindings[argument]).buffer});
        }
        replays.survey(0, states);
    }

    TracedReplays replays;
    std::vector<BufferState> states;
};

class Experiments {
public:
    Experiments(const ReplayContext& context, const suspects::LaunchSurvey& survey, KnownFaults faults,
                const std::function<void(suspects::Lead)>& tell)
        : context_(context),
          recording_(context.recording),
          launch_(recording_.launches.front()),
          survey_(survey),
          faults_(faults),
          tell_(tell) {
        for (std::size_t argument = 0; argument < survey.arguments.size(); ++argument) {
            if (!survey.arguments[argument].written.empty()) {
                outputs_.push_back(argument);
            }
        }
    }

    void run() {
        // Its result differs from one run to the next with no change at all.
        if (outputs_.empty() || launch_.signature.effects.dependsOnAtomicOrder) {
            return;
        }
        for (const auto experiment :
             {&Experiments::varyUnwrittenMemory, &Experiments::varyGroupSize, &Experiments::dropFastMath,
              &Experiments::dropContraction, &Experiments::widenFloats}) {
            // What a faulty kernel computes changes with any build.
            if (faults_.hasErrors && experiment != &Experiments::varyUnwrittenMemory) {
                return;
            }
            parts_.clear();
            try {
                (this->*experiment)();
            } catch (const Error&) {
                // Not every kernel builds with doubles: `as_uint` of one, for example, does not.
            } catch (const cl::Error&) {
                // Nor does twice the local memory always fit.
            }
        }
    }

private:
    struct Change {
        std::size_t output = 0;
        OutputDifference difference;
    };

    Trial& usual() {
        return usual_ ? *usual_ : usual_.emplace(context_, Observation::Steps, outputs_, faults_.mayRace);
    }

    [[nodiscard]] const Parameter& parameterOf(const Change& change) const {
        return launch_.signature.parameters[outputs_[change.output]];
    }

    std::optional<Change> largestChange(const std::vector<BufferState>& changed) {
        std::optional<Change> largest;
        for (std::size_t output = 0; output < outputs_.size(); ++output) {
            const auto& binding = std::get<BufferBinding>(launch_.bindings[outputs_[output]]);
            const OutputDifference difference = differenceOf(usual().states[output].contents, changed[output].contents,
                                                             recording_.buffers[binding.buffer].element, binding.offset,
                                                             survey_.arguments[outputs_[output]].written);
            if (difference.count != 0 && (!largest || difference.worst > largest->difference.worst)) {
                largest = {output, difference};
            }
        }
        return largest;
    }

    /// A race would pass for the effect of any change.
    bool repeats() {
        if (!faults_.mayRace) {
            return true;
        }
        if (!repeats_) {
            repeats_ = !largestChange(Trial(context_, Observation::Steps, outputs_, faults_.mayRace).states);
        }
        return *repeats_;
    }

    void report(const Change& change, const std::string& dependence, const std::optional<Note>& statement,
                std::string help, Strength strength) {
        const Note where =
            statement.value_or(Note{"it is stored through this parameter", parameterOf(change).location});
        tell_({.suspect = {.message = fmt::format("the result of `{}` depends on {}, {}", launch_.signature.name,
                                                  dependence, change.difference.inWords(parameterOf(change).name)),
                           .location = where.location,
                           .help = std::move(help),
                           .evidence = {where},
                           .strength = strength,
                           .isTested = true},
               .parts = parts_});
    }

    /// Without a strength, the size of the difference decides it.
    void compareWith(const ReplayContext& other, Observation observation, const std::string& dependence,
                     std::string help, std::optional<Strength> strength) {
        Trial trial(other, observation, outputs_, faults_.mayRace);
        const auto change = largestChange(trial.states);
        if (!change || !repeats()) {
            return;
        }
        const std::size_t byte = change->difference.byte;
        // Sums in another order round differently, and so does a cast's target, whose size is not known.
        const bool isLarge = change->difference.isLarge() && (strength || !parameterOf(*change).isCast);
        report(*change, dependence,
               trace::findFirstDifference({usual().replays, usual().states[change->output].writerOf(byte)},
                                          {trial.replays, trial.states[change->output].writerOf(byte)}),
               std::move(help), isLarge ? strength.value_or(Strength::Fair) : Strength::Faint);
    }

    void compareWith(const Recording& other, const std::string& dependence, std::string help, Strength strength) {
        compareWith({context_.session, other, context_.programs, context_.record}, Observation::Steps, dependence,
                    std::move(help), strength);
    }

    void varyUnwrittenMemory() {
        if (std::ranges::none_of(survey_.arguments, &suspects::ArgumentSurvey::isUnwritten)) {
            return;
        }
        Recording other = recording_;
        for (RecordedBuffer& buffer : other.buffers) {
            for (std::size_t byte = 0; !buffer.image && byte < buffer.written.size(); ++byte) {
                // All ones are a NaN, which even a factor of 0 does not hide.
                constexpr std::byte ones{0xff};
                std::byte& value = buffer.contents.bytes[byte];
                value = buffer.written[byte] != 0 ? value : (value == ones ? std::byte{0} : ones);
            }
        }
        compareWith(other, "memory that nothing has written: with other bytes there",
                    "write that memory before the launch", Strength::Strong);
    }

    void varyGroupSize() {
        const KernelSignature& kernel = launch_.signature;
        const bool isChosen = launch_.range.local.has_value();
        const auto usesGroups = [](const SurveyPoint& point) {
            return point.kind == PointKind::Write && point.origins.hasGroup;
        };
        // Local memory and results for each group are sized for the groups that the host asks for.
        if (!kernel.effects.dependsOnGroupSize || !kernel.requiredGroupSize.empty() || launch_.range.isTask ||
            (isChosen && (survey_.plan.hasTeamwork || std::ranges::any_of(survey_.plan.points, usesGroups)))) {
            return;
        }
        auto smaller = survey_.groupSize;
        std::size_t& side = *std::ranges::max_element(smaller);
        if (side == 1) {
            return;
        }
        std::size_t factor = 2;
        while (side % factor != 0) {
            ++factor;
        }
        side /= factor;
        Recording other = recording_;
        other.launches.front().range.local = smaller;
        const auto sides = [&](const auto& sizes) {
            return fmt::format("{}", fmt::join(std::span(sizes).first(launch_.range.dimensions), " by "));
        };
        compareWith(other,
                    fmt::format("the size of a group{}: with {} in place of {}",
                                isChosen ? "" : ", which the driver chooses", sides(smaller), sides(survey_.groupSize)),
                    isChosen ? "a local id or size may stand where a global one is meant"
                             : "give the launch the local size that the kernel needs, or use global ids",
                    isChosen ? Strength::Fair : Strength::Strong);
    }

    void dropFastMath() {
        std::vector<PlainProgram> programs{{.source = context_.programs.front().source}};
        std::vector<std::string> dropped;
        for (SourceUnit& unit : programs.front().source) {
            std::string kept;
            for (const BuildOption& option : splitBuildOptions(unit.options)) {
                option.changesArithmetic() ? dropped.push_back(option.spelling) : void(kept += option.spelling + " ");
            }
            unit.options = kept;
        }
        if (!dropped.empty() && launch_.signature.effects.computesWithFloats) {
            parts_ = {suspects::CallPart::FastMath};
            compareWith({context_.session, recording_, programs, context_.record}, Observation::Steps,
                        fmt::format("`{}`: without that", fmt::join(dropped, " ")),
                        "build without it, or compare with a tolerance", std::nullopt);
        }
    }

    void dropContraction() {
        if (survey_.plan.mayContract) {
            compareWith(
                context_, Observation::StepsUnfused, "products that are fused with sums: without that",
                "compare with a tolerance, or add `#pragma OPENCL FP_CONTRACT OFF` to round as most host code does",
                std::nullopt);
        }
    }

    void widenFloats() {
        const KernelSignature& kernel = launch_.signature;
        // Behind a cast, memory would not be widened with the code.
        const bool canWiden = kernel.effects.computesWithFloats && context_.session.info.hasDouble &&
                              std::ranges::none_of(kernel.parameters, &Parameter::isCast);
        const auto recording = canWiden ? withDoubles(recording_) : std::nullopt;
        if (!recording) {
            return;
        }
        Trial wide({context_.session, *recording, context_.programs, context_.record}, Observation::StepsInDouble,
                   outputs_, faults_.mayRace);
        for (BufferState& state : wide.states) {
            state.contents = narrowed(recording_.buffers[state.buffer], std::move(state.contents));
        }
        const auto change = largestChange(wide.states);
        // A count is expected to be exact.
        if (!change || !(change->difference.isLarge() || change->difference.areWhole) || !repeats()) {
            return;
        }
        parts_ = {suspects::CallPart::Type};
        const BufferState& state = wide.states[change->output];
        const std::size_t byte = change->difference.byte;
        const auto loss =
            trace::findLostDigits({usual().replays, usual().states[change->output].writerOf(byte)},
                                  {wide.replays, state.writerOf(byte * wideningOf(recording_.buffers[state.buffer]))});
        report(*change, "the digits of `float`: in double", loss ? std::optional(loss->operation) : std::nullopt,
               "a wider type, or another order of the operations, may be needed", Strength::Fair);
    }

    const ReplayContext& context_;
    const Recording& recording_;
    const RecordedLaunch& launch_;
    const suspects::LaunchSurvey& survey_;
    KnownFaults faults_;
    const std::function<void(suspects::Lead)>& tell_;
    std::vector<std::size_t> outputs_;
    std::vector<suspects::CallPart> parts_;  ///< What the current experiment is about.
    std::optional<Trial> usual_;
    std::optional<bool> repeats_;
};

}  // namespace

void runExperiments(const ReplayContext& context, const suspects::LaunchSurvey& survey, KnownFaults faults,
                    const std::function<void(suspects::Lead)>& tell) {
    Experiments(context, survey, faults, tell).run();
}

}  // namespace clcheck
