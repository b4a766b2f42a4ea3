#include "intercept/session/host_log.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <set>

#include "core/support/files.hpp"
#include "intercept/session/kernel_log.hpp"
#include "reports/transfer.hpp"

namespace clcheck {
namespace {

constexpr std::uint64_t alwaysSavedCount = 16;

}  // namespace

HostRecord& HostLog::add(const HostRecord& record) {
    const auto [entry, isNew] = records_.try_emplace(gistOf(record.finding), record);
    HostRecord& kept = entry->second;
    if (isNew) {
        const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
        kept.file = folder_ / fmt::format("{:020}-{}-{}.host", now, getpid(), records_.size());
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
    save(record);
}

void HostLog::saveCounts() const {
    for (const auto& [gist, record] : records_) {
        if (record.finding.count > alwaysSavedCount) {
            save(record);
        }
    }
}

void HostLog::save(const HostRecord& record) const {
    // A process that outlives `exec` must not bring the session's folder back.
    if (std::filesystem::exists(folder_)) {
        writeFileAtomically(record.file, static_cast<char>(record.standing) +
                                             packRun({.findings = {record.finding}, .sources = record.sources}));
    }
}

std::vector<HostRecord> readHostLogs(const std::filesystem::path& folder) {
    std::vector<HostRecord> records;
    for (const auto& path : std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
        if (path.extension() == ".host") {
            const std::string bytes = readFile(path);
            RunResult run = unpackRun(std::string_view(bytes).substr(1));
            records.push_back({std::move(run.findings.at(0)), std::move(run.sources),
                               static_cast<HostRecord::Standing>(bytes.at(0)), path});
        }
    }
    return records;
}

std::string gistOf(const Finding& finding) {
    std::string words;
    for (std::size_t at = 0; at < finding.message.size();) {
        // A number, also in hexadecimal, is a word that begins with a digit.
        const std::size_t end = std::min(finding.message.find(' ', at), finding.message.size() - 1) + 1;
        const std::string_view word = std::string_view(finding.message).substr(at, end - at);
        words += word.find_first_of("0123456789") <= (word.front() == '(' ? 1U : 0U) ? "" : word;
        at = end;
    }
    return siteOf(finding) + words;
}

}  // namespace clcheck
