#include "reports/terminal_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "reports/outcome.hpp"
#include "reports/paint.hpp"
#include "reports/printable.hpp"

namespace clcheck {
namespace {

std::string placeOfStep(const TraceStep& step) {
    const std::string file = std::filesystem::path(step.location.file).filename();
    return step.location.line == 0 ? "" : printableLine(fmt::format("{}:{}", file, step.location.line));
}

std::string operandsOfStep(const TraceStep& step) {
    constexpr std::size_t mostOperands = 12;
    std::string text;
    for (std::size_t index = 0; index < std::min(step.operands.size(), mostOperands); ++index) {
        const auto& [expression, value] = step.operands[index];
        text += fmt::format("{}{} = {}", index == 0 ? "with " : ", ", expression, value);
    }
    const bool isCut = step.operands.size() > mostOperands;
    return printableLine(isCut ? fmt::format("{} and {} more", text, step.operands.size() - mostOperands) : text);
}

std::string renderTrace(const Trace& trace, const RunResult& run, TerminalStyle style) {
    constexpr unsigned deepestIndent = 16;
    std::size_t width = 0;
    for (const TraceStep& step : trace.steps) {
        width = std::max(width, displayWidth(placeOfStep(step)));
    }
    const std::string heading = fmt::format("== {}: trace of {}", runName(run), trace.subject);
    std::string text = paint(printableLine(heading), Ink::Cyan, style) + "\n\n";
    const TraceStep* previous = nullptr;
    for (const TraceStep& step : trace.steps) {
        const auto addLine = [&](const std::string& place, const std::string& words) {
            const std::string margin = place + std::string(width - displayWidth(place), ' ') + " |";
            text += fmt::format("{} {}{}\n", paint(margin, Ink::Blue, style),
                                std::string(2 * std::min(step.depth, deepestIndent), ' '), words);
        };
        if (step.launch != 0 &&
            (previous == nullptr || previous->launch != step.launch || previous->workItem != step.workItem)) {
            addLine("", paint(fmt::format("launch {} (`{}`), work-item ({})", step.launch, printableLine(step.kernel),
                                          fmt::join(step.workItem, ", ")),
                              Ink::Cyan, style));
        }
        addLine(placeOfStep(step),
                printableLine(step.expression) +
                    (step.value.empty() ? "" : "  ->  " + paint(printableLine(step.value), Ink::Plain, style)) +
                    (step.remark.empty() ? "" : "  (" + printableLine(step.remark) + ")"));
        if (!step.operands.empty()) {
            addLine("", "    " + operandsOfStep(step));
        }
        previous = &step;
    }
    return text + (trace.steps.empty() ? "It runs no statement that sets or tests a value.\n\n" : "\n");
}

}  // namespace

std::string renderFirstTrace(std::span<const RunResult> runs, TerminalStyle style) {
    const auto run = std::ranges::find_if(runs, [](const RunResult& one) { return !one.trace.subject.empty(); });
    return run == runs.end() ? "" : renderTrace(run->trace, *run, style);
}

std::string renderTraces(const RunResult& run, TerminalStyle style) {
    std::string text = run.trace.subject.empty() ? "" : renderTrace(run.trace, run, style);
    for (const Trace& trace : run.furtherTraces) {
        text += renderTrace(trace, run, style);
    }
    return text;
}

}  // namespace clcheck
