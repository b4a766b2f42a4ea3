#include "tools/run/guess_notes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/read/match_arguments.hpp"
#include "core/support/listing.hpp"
#include "core/support/text.hpp"
#include "reports/printable.hpp"

namespace clcheck {
namespace {

/// The guesses on which one finding rests, in words.
class GuessList {
public:
    GuessList(const Variant& variant, const RunResult& run, const Finding& finding) : variant_(variant) {
        const bool isOfArgument = findArgument(variant.arguments, finding.object) != nullptr;
        const bool mayFollowId = !finding.overrun || finding.overrun->followsId;
        switch (finding.kind) {
            case Kind::OutOfBounds:
                addSize(finding.object);
                addLaunch(isOfArgument && !finding.isInLocalMemory && mayFollowId,
                          finding.isInLocalMemory || (isOfArgument && mayFollowId));
                addFeeders(run, finding);
                addPositions(finding.overrun && finding.overrun->followsData);
                break;
            case Kind::UnwrittenOutput:
            case Kind::Mismatch:
                addSize(finding.object);
                addLaunch(true, true);
                break;
            case Kind::Uninitialized:
                // Spare work-items may skip a store.
                addLaunch(finding.isInLocalMemory || isOfArgument, finding.isInLocalMemory || isOfArgument);
                break;
            case Kind::Race:
                // A kernel that is written for one shape of group races in another.
                addLaunch(!finding.isInLocalMemory, true);
                addFeeders(run, finding);
                break;
            case Kind::BarrierDivergence:
                addLaunch(true, true);
                break;
            case Kind::LaunchShape:
            case Kind::LaunchError:
            case Kind::Timeout:
            case Kind::Crash:
                if (finding.rule != Rule::ReferenceCrash) {
                    addLaunch(true, true);
                    addArguments(finding.kind == Kind::Timeout || finding.kind == Kind::Crash);
                }
                break;
            case Kind::BuildError:
            case Kind::Unchecked:
                break;
            default:
                addFeeders(run, finding);
                // The search for the first NaN or infinity does not say which inputs feed it.
                addArguments(finding.kind == Kind::NonFinite && words.empty());
        }
    }

    std::vector<std::string> words;

private:
    [[nodiscard]] const ArgumentSpec* guessedArgument(const std::string& name) const {
        return variant_.guesses.contains(name) ? findArgument(variant_.arguments, name) : nullptr;
    }

    void addSize(const std::string& name) {
        const ArgumentSpec* argument = guessedArgument(name);
        if (const auto* local = argument == nullptr ? nullptr : std::get_if<LocalSpec>(&argument->form)) {
            words.push_back(fmt::format("the size of `{}` ({})", name, counted(local->bytes, "byte")));
        } else if (const auto* buffer = argument == nullptr ? nullptr : std::get_if<BufferSpec>(&argument->form)) {
            words.push_back(
                fmt::format("the size of `{}`{}", name, buffer->shape.empty() ? "" : " " + formatShape(buffer->shape)));
        }
    }

    void addLaunch(bool hasGlobal, bool hasLocal) {
        const LaunchSpec& launch = variant_.launches.front();
        if (hasGlobal && variant_.guesses.contains("global")) {
            words.push_back("the global size " + formatShape(launch.global));
        }
        if (hasLocal && variant_.guesses.contains("local") && !launch.local.empty()) {
            words.push_back("the group size " + formatShape(launch.local));
        }
    }

    void addValue(const std::string& name) {
        const ArgumentSpec* argument = guessedArgument(name);
        if (const auto* value = argument == nullptr ? nullptr : std::get_if<ValueSpec>(&argument->form)) {
            const auto* numbers = std::get_if<std::vector<Number>>(&value->contents.source);
            words.push_back(numbers != nullptr && numbers->size() == 1
                                ? fmt::format("`{}` = {}", name, formatNumber(numbers->front()))
                                : fmt::format("the value of `{}`", name));
        } else if (const auto* buffer = argument == nullptr ? nullptr : std::get_if<BufferSpec>(&argument->form);
                   buffer != nullptr && buffer->role != Role::Out) {
            words.push_back(fmt::format("the contents of `{}`", name));
        }
    }

    /// The place of a parameter among those that feed a finding is that of its name.
    void addFeeders(const RunResult& run, const Finding& finding) {
        for (const Location& place : finding.fedBy) {
            const auto source = run.sources.find(place.file);
            const std::string_view line =
                source == run.sources.end() ? std::string_view() : lineOfText(source->second, place.line);
            if (place.column > 0 && place.column <= line.size()) {
                addValue(std::string(line.substr(place.column - 1, place.length)));
            }
        }
    }

    void addPositions(bool isWanted) {
        for (const ArgumentSpec& argument : variant_.arguments) {
            const auto* buffer = std::get_if<BufferSpec>(&argument.form);
            const auto* made =
                buffer != nullptr && buffer->contents ? std::get_if<Generated>(&buffer->contents->source) : nullptr;
            if (isWanted && made != nullptr && made->pattern.positions != Positions::None) {
                addValue(argument.name);
            }
        }
    }

    void addArguments(bool isWanted) {
        for (const ArgumentSpec& argument : variant_.arguments) {
            if (isWanted) {
                addValue(argument.name);
            }
        }
    }

    const Variant& variant_;
};

bool restsOnWeakGuess(const Variant& variant, const Finding& finding) {
    const auto object = variant.guesses.find(finding.object);
    if (finding.kind == Kind::UnwrittenOutput) {
        return true;
    }
    return object != variant.guesses.end() && object->second == Guess::Blind && finding.kind == Kind::OutOfBounds;
}

}  // namespace

void noteGuesses(const Variant& variant, RunResult& run) {
    constexpr std::size_t mostNamed = 6;
    for (Finding& finding : run.findings) {
        const std::vector<std::string> guesses =
            variant.guesses.empty() ? std::vector<std::string>{} : GuessList(variant, run, finding).words;
        if (guesses.empty()) {
            continue;
        }
        const bool isSoftened = finding.severity == Severity::Error && restsOnWeakGuess(variant, finding);
        finding.severity = isSoftened ? Severity::Warning : finding.severity;
        finding.notes.push_back(
            {.message = fmt::format("this may come from what was guessed{}: {}",
                                    isSoftened ? ", so it is only a warning" : "", listInWords(guesses, mostNamed)),
             .role = NoteRole::Guess});
    }
}

}  // namespace clcheck
