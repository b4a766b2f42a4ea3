#include "intercept/session/host_log.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <set>

#include "core/protocol/encoding.hpp"
#include "core/support/files.hpp"
#include "intercept/session/kernel_log.hpp"

namespace clcheck {
namespace {

constexpr std::uint64_t alwaysSavedCount = 16;

}  // namespace

HostRecord& HostLog::add(const HostRecord& record) {
    const auto [entry, isNew] = records_.try_emplace(siteOf(record.finding), record);
    HostRecord& kept = entry->second;
    if (isNew || !std::filesystem::exists(kept.file)) {
        kept = record;
        const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
        kept.file = folder_ / fmt::format("{:020}-{}-{}.{}", now, getpid(), records_.size(),
                                          kept.isLastWords ? "last-words" : "host");
    } else {
        ++kept.finding.count;
    }
    if (kept.finding.count <= alwaysSavedCount || std::has_single_bit(kept.finding.count)) {
        save(kept);
    }
    return kept;
}

void HostLog::withdraw(HostRecord& record) const {
    if (--record.finding.count == 0) {
        std::filesystem::remove(record.file);
    }
}

void HostLog::markNoticed(HostRecord& record) const {
    record.standing = HostRecord::Standing::Noticed;
    update(record);
}

void HostLog::saveCounts() const {
    for (const auto& [site, record] : records_) {
        if (record.finding.count > alwaysSavedCount) {
            update(record);
        }
    }
}

void HostLog::save(const HostRecord& record) const {
    // A process that outlives `exec` must not bring the session's folder back.
    if (std::filesystem::exists(folder_)) {
        writeFileAtomically(record.file,
                            static_cast<char>(record.standing) +
                                encode(RunResult{.findings = {record.finding}, .sources = record.sources}));
    }
}

void HostLog::update(const HostRecord& record) const {
    if (std::filesystem::exists(record.file)) {
        save(record);
    }
}

std::vector<HostRecord> readHostLogs(const std::filesystem::path& folder) {
    std::vector<HostRecord> records;
    for (const auto& path : std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
        if (path.extension() == ".host" || path.extension() == ".last-words") {
            const std::string bytes = readFile(path);
            RunResult run = decode<RunResult>(bytes.substr(1));
            records.push_back({std::move(run.findings.at(0)), std::move(run.sources),
                               static_cast<HostRecord::Standing>(bytes.at(0)), path});
        }
    }
    return records;
}

}  // namespace clcheck
