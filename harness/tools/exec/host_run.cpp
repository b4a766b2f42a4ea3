#include "tools/exec/host_run.hpp"

#include <algorithm>

#include "intercept/session/kernel_log.hpp"
#include "intercept/session/session.hpp"
#include "tools/exec/failed_work.hpp"
#include "tools/exec/places/program_places.hpp"

namespace clcheck {
namespace {

using Records = std::vector<HostRecord>;

bool isFailedCall(const HostRecord& record) {
    return record.finding.rule == Rule::FailedCall || record.finding.rule == Rule::InvalidAccepted;
}

/// The first of the failed calls that led to this one, as its notes tell.
Records::iterator rootOf(Records::iterator failure, Records& records) {
    const auto cause = std::find_if(records.begin(), failure, [&](const HostRecord& earlier) {
        return isFailedCall(earlier) &&
               std::ranges::count(failure->finding.notes, earlier.finding.location, &Note::location) != 0;
    });
    return cause == failure ? failure : rootOf(cause, records);
}

Records::iterator leadingFailure(Records& records, bool gotNowhere) {
    auto last = records.end();
    for (auto record = records.begin(); record != records.end(); ++record) {
        if (!isFailedCall(*record)) {
            continue;
        }
        const auto root = rootOf(record, records);
        if (root != record || record->standing == HostRecord::Standing::Ignored) {
            return root;
        }
        const bool isWeaker = record->standing == HostRecord::Standing::Probe && last != records.end() &&
                              last->standing != HostRecord::Standing::Probe;
        last = isWeaker ? last : record;
    }
    return gotNowhere ? last : records.end();
}

/// Several stacks can end at one line.
std::string siteOfPlaced(const Finding& finding) {
    return siteOf(finding) +
           (finding.location.line == 0 && !finding.notes.empty() ? finding.notes.front().message : "");
}

}  // namespace

HostRun gatherHostRun(Records records, const std::vector<LoggedKernel>& kernels, bool gotNowhere,
                      const std::vector<std::string>& command) {
    if (records.empty()) {
        return {};
    }
    SourceNamer namer(command);
    ProgramPlaces places(namer);
    HostRun host{.run = {.caseName = hostRunName, .variant = "default"}};
    const auto leader = leadingFailure(records, gotNowhere);
    const bool hasLeader = leader != records.end();
    if (hasLeader) {
        std::rotate(records.begin(), leader, leader + 1);
        host.comesFirst = true;
    }
    std::map<std::string, std::size_t> indexBySite;
    for (HostRecord& record : records) {
        if (record.standing == HostRecord::Standing::Probe && !(hasLeader && &record == &records.front())) {
            continue;
        }
        const bool isUndone = isWorkLeftUndone(record, kernels);
        RunResult one{.findings = {std::move(record.finding)}, .sources = std::move(record.sources)};
        namer.rename(one);
        places.locate(one);
        Finding& finding = one.findings.front();
        if (isUndone) {
            host.undoneWork.push_back(finding);
        }
        const auto [entry, isNew] = indexBySite.emplace(siteOfPlaced(finding), host.run.findings.size());
        if (isNew) {
            host.comesFirst = host.comesFirst || finding.severity == Severity::Error;
            host.run.findings.push_back(std::move(finding));
            host.run.sources.merge(one.sources);
        } else {
            host.run.findings[entry->second].count += finding.count;
        }
    }
    host.run.sourceDirectory = std::filesystem::current_path();
    return host;
}

}  // namespace clcheck
