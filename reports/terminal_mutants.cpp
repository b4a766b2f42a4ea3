#include "reports/terminal_mutants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/support/text.hpp"
#include "reports/diagnostic_text.hpp"

namespace clcheck {
namespace {

std::string survivorsOnOneLine(std::span<const Mutant* const> survivors, const RunResult& run, TerminalStyle style) {
    DiagnosticText text(run, style, survivors.front()->location.line);
    text.addHeadline("not noticed", Ink::Yellow, counted(survivors.size(), "mistake") + " on this line");
    std::string remark;
    for (const Mutant* mutant : survivors) {
        text.addMark(mutant->location, mutant->message);
        text.addRemark("noticed with", mutant->witness);
        remark = mutant->remark.empty() ? remark : mutant->remark;
    }
    text.addRemark("note", remark);
    return text.finish();
}

}  // namespace

std::vector<const Mutant*> survivorsOf(const RunResult& run) {
    std::vector<const Mutant*> survivors;
    for (const Mutant& mutant : run.mutants ? std::span(*run.mutants) : std::span<const Mutant>()) {
        if (mutant.wasTried && !mutant.isCaught) {
            survivors.push_back(&mutant);
        }
    }
    return survivors;
}

std::string percentText(double percent) {
    return fmt::format("{:g}%", std::floor(10 * percent + 1e-9) / 10);
}

std::string scoreInWords(const RunResult& run) {
    if (!run.mutation || !run.mutation->percent || !run.mutants) {
        return {};
    }
    const MutationScore& score = *run.mutation;
    return fmt::format("notices {} of {} ({}){}", grouped(score.caught), counted(run.mutants->size(), "mistake"),
                       percentText(*score.percent),
                       score.untried == 0 ? "" : fmt::format(", with {} not tried", grouped(score.untried)));
}

std::string renderMutants(const RunResult& run, TerminalStyle style) {
    if (!run.mutation) {
        return {};
    }
    std::string text;
    const std::vector<const Mutant*> survivors = survivorsOf(run);
    for (auto first = survivors.begin(); first != survivors.end();) {
        const auto end = std::find_if(first, survivors.end(), [&](const Mutant* other) {
            return other->location.line != (*first)->location.line || other->location.file != (*first)->location.file;
        });
        text += survivorsOnOneLine({first, end}, run, style);
        first = end;
    }
    const std::string score = scoreInWords(run);
    text += fmt::format("{} {}\n", paint("score:", Ink::Plain, style), score.empty() ? "none" : "the case " + score);
    for (const std::string& note : run.mutation->notes) {
        text += fmt::format("{} {}\n", paint("note:", Ink::Plain, style), hanging(note, 6));
    }
    return text + "\n";
}

}  // namespace clcheck
