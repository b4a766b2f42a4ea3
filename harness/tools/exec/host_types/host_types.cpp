#include "tools/exec/host_types/host_types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <tuple>

#include "tools/exec/host_types/call_text.hpp"
#include "tools/exec/host_types/debug_types.hpp"
#include "tools/exec/host_types/swapped_arguments.hpp"
#include "tools/exec/host_types/type_mismatch.hpp"

namespace clcheck {
namespace {

std::optional<TypeMismatch> compareTypes(const TypeMeeting& meeting, const HostVariable& host) {
    const bool areStructs = !host.type.element.fields.empty() && !meeting.parameter.type.fields.empty();
    return areStructs ? compareStructs(meeting, host) : compareNumbers(meeting, host);
}

/// Zeros are zeros in every type.
bool hasTypeThatMatters(const TypeMeeting& meeting) {
    const auto& sample = meeting.data.sample;
    const bool isZero =
        !sample.empty() && std::ranges::all_of(sample, [](std::byte byte) { return byte == std::byte{0}; });
    return meeting.data.address != 0 && meeting.parameter.type.size > 1 && !isZero;
}

std::string callInWords(Passage passage) {
    switch (passage) {
        case Passage::ByValue:
            return "the argument is set here";
        case Passage::ToBuffer:
            return "the host gives the buffer its data here";
        case Passage::FromBuffer:
            return "the host reads the buffer here";
        case Passage::None:
            break;
    }
    return "the buffer is created here";
}

class TypeJudge {
public:
    std::set<std::string> kernelsWithUnknowns;
    std::vector<NamedArgument> namedArguments;

    std::optional<TypeMismatch> judge(const TypeMeeting& meeting) {
        std::vector<HostVariable> variables = variablesBehind(meeting.data, frames_);
        if (meeting.data.numpyType && meeting.data.passage != Passage::ByValue) {
            variables.front().declaration = text_.assignmentOfArray(meeting.data);
        }
        if (variables.empty() && hasTypeThatMatters(meeting)) {
            kernelsWithUnknowns.insert(meeting.kernel);
        }
        if (meeting.data.passage == Passage::ByValue && !variables.empty() && !variables.back().name.empty()) {
            namedArguments.push_back(
                {meeting.kernel, meeting.parameter.name, variables.back().name, meeting.data.call});
        }
        auto mismatch = variables.empty() ? byNamesake(meeting) : byVariables(meeting, variables);
        if (!mismatch || mismatch->suspect.strength == Strength::Faint) {
            auto sign = byTransfer(meeting, variables);
            // A scalar whose type is known to be right may have any bits.
            const bool isCleared = meeting.data.passage == Passage::ByValue && !variables.empty();
            sign = sign || isCleared ? sign : signOfOtherType(meeting);
            mismatch = sign && !(mismatch && mismatch->isCertain) ? TypeMismatch{*sign} : mismatch;
        }
        if (mismatch && meeting.handleCreated) {
            mismatch->isCertain =
                meeting.parameter.use == ValueUse::Computes || meeting.parameter.use == ValueUse::Compares;
        }
        if (mismatch) {
            addPlaces(mismatch->suspect, meeting);
        }
        return mismatch;
    }

private:
    static void addPlaces(Suspect& suspect, const TypeMeeting& meeting) {
        if (suspect.location != meeting.data.call) {
            suspect.evidence.push_back(Note::pointingAt(meeting.data.call, callInWords(meeting.data.passage)));
        }
        suspect.evidence.push_back({fmt::format("`{}` is a parameter of `{}`", meeting.parameter.name, meeting.kernel),
                                    meeting.parameter.location});
    }

    /// Where the program sees the memory in several ways, any that fits may be the one that it means.
    std::optional<TypeMismatch> byVariables(const TypeMeeting& meeting, const std::vector<HostVariable>& variables) {
        std::vector<std::optional<TypeMismatch>> mismatches;
        mismatches.reserve(variables.size());
        for (const HostVariable& variable : variables) {
            mismatches.push_back(compareTypes(meeting, variable));
        }
        if (std::ranges::none_of(mismatches, [](const auto& mismatch) { return mismatch.has_value(); })) {
            return std::nullopt;
        }
        std::optional<TypeMismatch> best;
        std::tuple<bool, bool, bool> bestRank;
        bool isAnyFitting = false;
        for (std::size_t index = 0; index < variables.size(); ++index) {
            const HostVariable& variable = variables[index];
            const bool isSure =
                !variable.mayBeStale || variable.name.empty() || text_.mentionOf(meeting.data.call, variable.name);
            if (!mismatches[index] && isSure) {
                return std::nullopt;
            }
            isAnyFitting = isAnyFitting || !mismatches[index];
            // The outermost caller's variable is the one that the others are made from.
            const std::tuple rank(mismatches[index] && mismatches[index]->isCertain && isSure, !variable.name.empty(),
                                  isSure);
            if (mismatches[index] && (!best || rank >= bestRank)) {
                best = mismatches[index];
                bestRank = rank;
            }
        }
        best->isCertain = std::get<0>(bestRank) && !isAnyFitting;
        const bool isBorneOut = !isAnyFitting && best->suspect.strength == Strength::Strong;
        return std::get<2>(bestRank) || isBorneOut ? best : std::nullopt;
    }

    /// A struct of the caller's that has the name of the kernel's is most likely what the memory holds.
    std::optional<TypeMismatch> byNamesake(const TypeMeeting& meeting) {
        const ValueType& ofKernel = meeting.parameter.type;
        const std::string name = ofKernel.spelling.substr(ofKernel.spelling.rfind(' ') + 1);
        for (std::size_t index = 0; index < meeting.data.frames.size() && !ofKernel.fields.empty(); ++index) {
            const auto entry = frames_.typeNamed(meeting.data.frames[index].frame, name);
            if (!entry || DebugType(*entry).form() != DebugType::Form::Struct) {
                continue;
            }
            const HostVariable namesake{.type = {DebugType(*entry).describe()}};
            const std::size_t size = namesake.type.element.size;
            auto mismatch = meeting.data.size % size == 0 ? compareTypes(meeting, namesake) : std::nullopt;
            if (mismatch) {
                mismatch->isCertain = mismatch->isCertain && meeting.data.size % ofKernel.size != 0 &&
                                      meeting.data.passage != Passage::None;
            }
            return mismatch;
        }
        return std::nullopt;
    }

    std::optional<Location> sizeOfPointerIn(const HostData& data, const HostVariable& variable) {
        if (data.passage == Passage::ByValue || data.size != sizeof(void*) || !variable.isPointedTo ||
            variable.name.empty()) {
            return std::nullopt;
        }
        const auto place = text_.mentionOf(data.call, "sizeof(" + variable.name + ")");
        return place ? place : text_.mentionOf(data.call, "sizeof " + variable.name + ",");
    }

    /// The types agree, and the transfer may still not give what the host means.
    std::optional<Suspect> byTransfer(const TypeMeeting& meeting, const std::vector<HostVariable>& variables) {
        const HostData& data = meeting.data;
        for (const HostVariable& variable : variables) {
            if (variable.type.isColumnMajor) {
                return Suspect{.message = fmt::format("the array for `{}` is in Fortran's order, with its first index "
                                                      "running fastest",
                                                      meeting.parameter.name),
                               .location = variable.declaration.file.empty() ? data.call : variable.declaration,
                               .help = "the kernel may take it to be in rows; `np.ascontiguousarray` makes it so"};
            }
            if (const auto place = sizeOfPointerIn(data, variable)) {
                return Suspect{
                    .message = fmt::format("the transfer for `{}` has the size of the pointer `{}`, {} bytes",
                                           meeting.parameter.name, variable.name, data.size),
                    .location = *place,
                    .help = "the size may be meant to be that of all elements",
                    .strength = Strength::Strong};
            }
        }
        return std::nullopt;
    }

    Symbolizer symbolizer_;
    FrameVariables frames_{symbolizer_};
    CallText text_{symbolizer_};
};

struct Judgement {
    TypeMeeting meeting;
    TypeMismatch mismatch;
};

/// One for each place and parameter, the certain ones first.
std::vector<Judgement> judgeMeetings(const Session& session, TypeJudge& judge) {
    std::vector<Judgement> all;
    for (TypeMeeting& meeting : readMeetings(session.findingFolder())) {
        if (auto mismatch = judge.judge(meeting)) {
            all.push_back({std::move(meeting), std::move(*mismatch)});
        }
    }
    std::ranges::stable_sort(all, std::greater(), [](const Judgement& one) {
        return std::pair(one.mismatch.isCertain, one.mismatch.suspect.strength);
    });
    std::set<std::tuple<std::string, std::string, std::string>> seen;
    std::erase_if(all, [&](const Judgement& one) {
        return !seen.emplace(one.mismatch.suspect.location.file, one.meeting.kernel, one.meeting.parameter.name).second;
    });
    return all;
}

HostRecord recordOf(const TypeMeeting& meeting, const Suspect& suspect, const std::vector<LoggedKernel>& kernels) {
    HostRecord record{findingOf(Rule::HostType, suspect.location, suspect.message, suspect.help)};
    record.finding.notes = suspect.evidence;
    record.finding.object = meeting.parameter.name;
    record.finding.parties = {meeting.kernel, meeting.parameter.name};
    for (const LoggedKernel& kernel : kernels) {
        if (kernel.run.caseName == meeting.kernel && kernel.run.sources.contains(meeting.parameter.location.file)) {
            record.sources = kernel.run.sources;
        }
    }
    return record;
}

}  // namespace

HostTypeFindings hostTypeFindings(const Session& session, const std::vector<LoggedKernel>& kernels) {
    HostTypeFindings findings;
    TypeJudge judge;
    std::set<std::pair<std::string, std::string>> explained;
    for (const auto& [meeting, mismatch] : judgeMeetings(session, judge)) {
        if (mismatch.isCertain) {
            explained.emplace(meeting.kernel, meeting.parameter.name);
        } else if (meeting.data.passage != Passage::None ||
                   !explained.contains({meeting.kernel, meeting.parameter.name})) {
            findings.suspects.push_back(mismatch.suspect);
        }
        if (mismatch.isCertain && session.checks.has(Rule::HostType)) {
            findings.records.push_back(recordOf(meeting, mismatch.suspect, kernels));
        }
    }
    findings.kernelsWithUnknowns = std::move(judge.kernelsWithUnknowns);
    std::ranges::move(swappedArgumentsAmong(judge.namedArguments), std::back_inserter(findings.suspects));
    std::ranges::stable_sort(findings.suspects, std::greater(), &Suspect::strength);
    return findings;
}

}  // namespace clcheck
