#include "diagnose/trace/storing_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/text.hpp"

namespace clcheck::trace {
namespace {

constexpr std::size_t mostStoringLines = 3;

struct StoringLine {
    const TracedLaunch* launch = nullptr;
    Location location;  ///< None where the work-item went another way when it ran again.
    std::uint32_t worker = 0;
    std::size_t count = 0;
};

std::string shareInWords(std::size_t count, std::size_t sampled, std::size_t wrongInAll) {
    if (sampled != wrongInAll) {
        return fmt::format("{} of {} wrong elements in a sample", count, sampled);
    }
    if (count != wrongInAll) {
        return fmt::format("{} of the wrong elements", count);
    }
    return count == 1 ? "the wrong element" : "the wrong elements";
}

}  // namespace

std::vector<Note> storingLines(StepLog& stepLog, const Sample& sample, std::size_t wrongInAll) {
    // The suspects need the right ones too, and one run serves both.
    stepLog.fetch(sample.stores());
    std::vector<StoringLine> lines;
    for (const Moment moment : sample.wrong) {
        const auto store = stepLog.storeAt(moment);
        const StoringLine own{&stepLog.launchOf(moment.worker), store ? store->probe().location : Location{},
                              moment.worker};
        const auto same = std::ranges::find_if(
            lines, [&](const StoringLine& line) { return line.launch == own.launch && line.location == own.location; });
        ++(same == lines.end() ? lines.emplace_back(own) : *same).count;
    }
    std::ranges::stable_sort(lines, std::greater{}, &StoringLine::count);
    lines.resize(std::min(lines.size(), mostStoringLines));
    std::vector<Note> notes;
    notes.reserve(lines.size());
    for (const auto& [launch, location, worker, count] : lines) {
        notes.push_back({fmt::format("launch {} (`{}`) stored {}, {}in work-item ({})", launch->number, launch->kernel,
                                     shareInWords(count, sample.wrong.size(), wrongInAll),
                                     count == 1 ? "" : "the worst ", fmt::join(launch->workItemOf(worker), ", ")),
                         location});
    }
    return notes;
}

}  // namespace clcheck::trace
