#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clcheck {

/// Shell patterns for kernel names, such as "blur*,-blur_slow". One that starts with '-' leaves kernels out.
class KernelFilter {
public:
    explicit KernelFilter(std::string_view list = {});

    [[nodiscard]] bool selects(const std::string& kernel) const;

private:
    std::vector<std::string> wanted_;
    std::vector<std::string> unwanted_;
};

/// Launch numbers from 1 up, such as "1-3,10,100-".
class LaunchNumbers {
public:
    /// Throws Error.
    explicit LaunchNumbers(std::string_view list = {});

    [[nodiscard]] bool empty() const { return ranges_.empty(); }
    [[nodiscard]] std::size_t rangeCount() const { return ranges_.size(); }
    [[nodiscard]] bool contains(std::uint64_t number) const;

private:
    std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges_;
};

}  // namespace clcheck
