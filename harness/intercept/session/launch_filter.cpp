#include "intercept/session/launch_filter.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <limits>
#include <sstream>

#include "core/support/error.hpp"

namespace clcheck {
namespace {

std::vector<std::string> listItems(std::string_view list) {
    std::string spaced(list);
    std::ranges::replace(spaced, ',', ' ');
    std::istringstream words(spaced);
    return {std::istream_iterator<std::string>(words), {}};
}

/// 0 when the text is no launch number.
std::uint64_t launchNumber(std::string_view text) {
    std::uint64_t number = 0;
    const char* end = text.data() + text.size();
    return std::from_chars(text.data(), end, number).ptr == end ? number : 0;
}

}  // namespace

KernelFilter::KernelFilter(std::string_view list) {
    for (const std::string& pattern : listItems(list)) {
        pattern.starts_with('-') ? unwanted_.push_back(pattern.substr(1)) : wanted_.push_back(pattern);
    }
}

bool KernelFilter::selects(const std::string& kernel) const {
    const auto matches = [&](const std::string& pattern) { return fnmatch(pattern.c_str(), kernel.c_str(), 0) == 0; };
    return (wanted_.empty() || std::ranges::any_of(wanted_, matches)) && std::ranges::none_of(unwanted_, matches);
}

LaunchNumbers::LaunchNumbers(std::string_view list) {
    for (const std::string& item : listItems(list)) {
        const std::size_t dash = item.find('-');
        const std::uint64_t first = launchNumber(item.substr(0, dash));
        std::uint64_t last = first;
        if (dash != std::string::npos) {
            last = dash + 1 == item.size() ? std::numeric_limits<std::uint64_t>::max()
                                           : launchNumber(item.substr(dash + 1));
        }
        if (first == 0 || last < first) {
            throw Error(fmt::format("'{}' is not a launch number from 1 up, or a range such as 2-5 or 100-", item));
        }
        ranges_.emplace_back(first, last);
    }
}

bool LaunchNumbers::contains(std::uint64_t number) const {
    return std::ranges::any_of(ranges_,
                               [&](const auto& range) { return range.first <= number && number <= range.second; });
}

}  // namespace clcheck
