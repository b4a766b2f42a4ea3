// A fault shows where a value is used, and its mistake is often where the value is made.

#include <fmt/core.h>

#include <algorithm>

#include "core/results/same_line.hpp"
#include "core/support/text.hpp"
#include "diagnose/suspects/short_launch.hpp"

namespace clcheck::suspects {
namespace {

bool overlap(const Location& one, const Location& other) {
    return isOnSameLine(one, other) && one.column < other.column + other.length &&
           other.column < one.column + one.length;
}

/// Those that the span names, and those that they are computed from; the latest in the text come first.
std::vector<const SurveyVariable*> variablesBehind(const SurveyPlan& plan, const Location& span) {
    std::vector<const SurveyVariable*> found;
    std::vector<Location> spans{span};
    for (std::size_t index = plan.variables.size(); index-- != 0;) {
        const SurveyVariable* variable = &plan.variables[index];
        const auto isInSpan = [&](const Location& use) {
            return std::ranges::any_of(spans, [&](const Location& known) { return overlap(use, known); });
        };
        if (variable->value.location.line != 0 && std::ranges::any_of(variable->uses, isInSpan)) {
            found.push_back(variable);
            spans.push_back(variable->value.location);
        }
    }
    return found;
}

class UpstreamLines {
public:
    UpstreamLines(Inquiry& inquiry, const SurveyedLaunch& launch, const Finding& finding)
        : inquiry_(inquiry), launch_(launch), plan_(launch.survey.plan), finding_(finding) {}

    void find() {
        const auto access = std::ranges::find_if(plan_.points, [&](const SurveyPoint& point) {
            return point.kind <= PointKind::Write && overlap(point.location, finding_.location);
        });
        if (finding_.kind == Kind::OutOfBounds && access != plan_.points.end()) {
            blameVariable(access->location);
            blameGuard(*access);
            blameLaunch(*access);
        } else if (finding_.kind == Kind::Race && access != plan_.points.end()) {
            blameGuard(*access);
            blameVariable(access->location);
        } else if (finding_.kind != Kind::Uninitialized && finding_.kind != Kind::LaunchShape &&
                   finding_.kind != Kind::Unchecked) {
            blameVariable(finding_.location);
        }
    }

private:
    /// A warning is a suspect itself, and comes first.
    void add(std::string message, const Location& place, std::string help, std::vector<Note> values,
             std::vector<CallPart> parts = {}) {
        const bool isError = finding_.severity == Severity::Error;
        values.insert(values.begin(), {finding_.message, finding_.location});
        Lead& lead = inquiry_.add(launch_.number,
                                  {std::move(message), place, std::move(help), std::move(values),
                                   isError ? Strength::Strong : Strength::Faint},
                                  std::move(parts));
        lead.relevance = isError ? Relevance::ReachesLastRead : lead.relevance;
    }

    [[nodiscard]] std::string fault() const {
        return fmt::format("the `{}` {}", nameOf(finding_.kind),
                           finding_.severity == Severity::Error ? "error" : "warning");
    }

    void blameVariable(const Location& span) {
        const auto variables = variablesBehind(plan_, span);
        const auto computed = std::ranges::find_if(variables, &SurveyVariable::isComputed);
        if (computed != variables.end()) {
            const SurveyVariable& variable = **computed;
            add(fmt::format("`{}` is computed here, and goes into the line of {}", variable.name, fault()),
                variable.value.location, fmt::format("`{}` may be where the value goes wrong", variable.value.message),
                inquiry_.valuesOf(launch_, variable.origins.parameters));
        }
    }

    void blameGuard(const SurveyPoint& access) {
        if (!access.limits.empty()) {
            const SurveyPoint& guard = plan_.points[access.limits.front()];
            add(fmt::format("`{}` lets through the access of {}", guard.text, fault()), guard.location,
                "it may be too wide, or the wrong way round", inquiry_.valuesOf(launch_, guard.origins.parameters));
        }
    }

    void blameLaunch(const SurveyPoint& access) {
        if (access.origins.axes != 0 && !access.origins.hasData) {
            add(fmt::format("the launch has {}, whose ids go into the index of {}", launch_.sizeInWords(), fault()),
                inquiry_.placeOf(launch_.entry), "the launch may be too large in a dimension", {},
                {CallPart::GlobalSize});
        }
    }

    Inquiry& inquiry_;
    const SurveyedLaunch& launch_;
    const SurveyPlan& plan_;
    const Finding& finding_;
};

}  // namespace

void findUpstreamLines(Inquiry& inquiry, const SurveyedLaunch& launch) {
    const auto [first, last] = inquiry.findings.equal_range(launch.kernel.name);
    for (auto entry = first; entry != last; ++entry) {
        const Finding& finding = entry->second;
        // A cause that is confirmed at another line needs no rivals.
        if (!finding.origin || finding.origin->isGuess || isOnSameLine(finding.origin->location, finding.location) ||
            finding.origin->mistake == Mistake::IndexOutside) {
            UpstreamLines(inquiry, launch, finding).find();
        }
    }
}

void findRepeatedAxis(Inquiry& inquiry, const SurveyedLaunch& launch) {
    const IdUse& ids = launch.kernel.ids;
    const auto& variables = launch.survey.plan.variables;
    for (unsigned axis = 0; axis < launch.entry.range.dimensions && !ids.suitsAnyLaunch; ++axis) {
        if (launch.entry.range.global[axis] == 1 || ids.axes[axis].tellsGroupsApart || ids.axes[axis].asksLocalId) {
            continue;
        }
        for (auto later = variables.begin(); later != variables.end(); ++later) {
            const auto hasSameId = [&](const SurveyVariable& earlier) {
                const auto usesIt = [&](const Location& use) { return overlap(use, later->value.location); };
                return earlier.origins.axes == later->origins.axes && std::ranges::none_of(earlier.uses, usesIt);
            };
            const auto earlier = std::find_if(variables.begin(), later, hasSameId);
            if (later->origins.axes != 0 && earlier != later &&
                later->value.message.find("get_") != std::string::npos) {
                inquiry.add(
                    launch.number,
                    {fmt::format("`{}` takes its id from the same dimension as `{}`, and nothing asks for dimension "
                                 "{}, which has {}",
                                 later->name, earlier->name, axis,
                                 counted(launch.entry.range.global[axis], "work-item")),
                     later->value.location,
                     fmt::format("one of them may be meant for dimension {}", axis),
                     {{fmt::format("`{}` is `{}`", earlier->name, earlier->value.message), earlier->value.location}},
                     Strength::Strong});
            }
        }
    }
}

void addTypeAlias(Inquiry& inquiry, const SurveyedLaunch& launch) {
    const Lead lead = inquiry.leads.back();
    for (const SurveyVariable& variable : launch.survey.plan.variables) {
        const auto isThere = [&](const Location& use) { return isOnSameLine(use, lead.suspect.location); };
        if (!variable.alias.message.empty() && std::ranges::any_of(variable.uses, isThere)) {
            inquiry.add(launch.number,
                        {fmt::format("{}, and is the type of `{}`", variable.alias.message, variable.name),
                         variable.alias.location,
                         "another type may be meant",
                         {{lead.suspect.message, lead.suspect.location}},
                         lead.suspect.strength});
            return;
        }
    }
}

}  // namespace clcheck::suspects
