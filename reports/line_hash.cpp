#include "reports/line_hash.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <map>

#include "reports/printable.hpp"

namespace clcheck {
namespace {

/// UTF-16 without spaces and tabs, and with a line feed for each line end.
std::u16string significantUnits(std::string_view text) {
    constexpr char16_t substitute = 0x1A;
    constexpr char16_t replacement = 0xFFFD;
    const std::string valid = substituteInvalidBytes(std::string(text));
    std::u16string all;
    utf8::unchecked::utf8to16(valid.begin(), valid.end(), std::back_inserter(all));
    std::u16string units;
    for (std::size_t at = 0; at < all.size(); ++at) {
        const char16_t unit = all[at];
        const bool startsCrLf = unit == u'\r' && all[at + 1] == u'\n';
        if (unit != u' ' && unit != u'\t' && !startsCrLf) {
            units += unit == u'\r' ? u'\n' : (unit == substitute ? replacement : unit);
        }
    }
    return units;
}

}  // namespace

// The upload action works the hashes out too and warns of any other value, so these constants are GitHub's.
std::vector<std::string> lineHashesOf(std::string_view text) {
    constexpr std::size_t window = 100;
    constexpr std::uint64_t base = 37;
    constexpr char16_t endOfFile = 0xFFFF;
    const std::u16string units = significantUnits(text) + endOfFile;
    std::map<std::uint64_t, unsigned> repeats;
    std::vector<std::string> hashes;
    for (std::size_t start = 0; start < units.size(); ++start) {
        if (start == 0 || units[start - 1] == u'\n') {
            std::uint64_t hash = 0;
            for (std::size_t at = start; at < start + window; ++at) {
                hash = hash * base + (at < units.size() ? units[at] : 0);
            }
            hashes.push_back(fmt::format("{:x}:{}", hash, ++repeats[hash]));
        }
    }
    return hashes;
}

}  // namespace clcheck
