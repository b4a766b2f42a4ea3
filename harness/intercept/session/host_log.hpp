#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/results/finding.hpp"

namespace clcheck {

/// A finding about the host program. Its places are still stacks.
struct HostRecord {
    /// For a failed call, what the program made of it.
    enum class Standing : char {
        Noticed = 'n',  ///< Nothing shows that it relied on the call.
        Ignored = 'i',  ///< It went on without the command or the argument.
        Probe = 'p',    ///< A question with the answer no, which matters only if the program then gets nowhere.
    };

    Finding finding;
    std::map<std::string, std::string> sources;  ///< The kernel files that its notes point into.
    Standing standing = Standing::Noticed;
    std::filesystem::path file;
    bool isLastWords = false;  ///< It is withdrawn if the process outlives the call.
};

/// The host findings of one process. Each is in a file from the moment it is made, so that it outlives a crash.
class HostLog {
public:
    explicit HostLog(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// A repeat only counts, unless the record's file has been taken. The record lives as long as the log. Throws
    /// Error.
    HostRecord& add(const HostRecord& record);
    /// Takes back one `add`.
    void withdraw(HostRecord& record) const;
    void markNoticed(HostRecord& record) const;
    /// Large counts are saved only now and then, until this is called.
    void saveCounts() const;

private:
    void save(const HostRecord& record) const;
    void update(const HostRecord& record) const;

    std::filesystem::path folder_;
    std::map<std::string, HostRecord> records_;
};

/// Of all processes, in the order in which they were first made.
std::vector<HostRecord> readHostLogs(const std::filesystem::path& folder);

}  // namespace clcheck
