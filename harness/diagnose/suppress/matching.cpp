#include "diagnose/suppress/matching.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>

namespace clcheck {
namespace {

constexpr std::string_view anyCode = "...";
/// Code that is pasted from a page has these.
constexpr std::string_view noBreakSpace = "\xC2\xA0";

/// Without what a formatter changes: spaces, the style of quotes, and a comma before a closing bracket.
std::string withoutLayout(std::string_view code) {
    std::string bare;
    for (const char letter : code) {
        if (bare.ends_with(',') && (letter == ')' || letter == ']' || letter == '}')) {
            bare.pop_back();
        }
        if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
            bare += letter == '\'' ? '"' : letter;
        }
        if (bare.ends_with(noBreakSpace)) {
            bare.resize(bare.size() - noBreakSpace.size());
        }
    }
    return bare;
}

bool matchesCode(std::string_view pattern, std::string_view code) {
    const std::string bare = withoutLayout(pattern);
    std::string shellPattern;
    for (std::size_t at = 0; at < bare.size(); ++at) {
        if (std::string_view(bare).substr(at).starts_with(anyCode)) {
            shellPattern += '*';
            at += anyCode.size() - 1;
        } else {
            shellPattern += std::string_view("*?[\\").find(bare[at]) == std::string_view::npos ? "" : "\\";
            shellPattern += bare[at];
        }
    }
    return matchesShellPattern(shellPattern, withoutLayout(code));
}

/// A finding's span ends with its line, so a break in the expression cuts it short.
bool matchesExpression(const std::string& pattern, const std::string& expression) {
    return matchesCode(pattern + std::string(anyCode), expression) ||
           withoutLayout(pattern).starts_with(withoutLayout(expression));
}

bool namesPlace(const Suppression& entry, const Location& place) {
    return (entry.line == 0 || entry.line == place.line) &&
           (matchesShellPattern(entry.file, place.file) || matchesShellPattern("*/" + entry.file, place.file));
}

bool covers(const Suppression& entry, const Finding& finding) {
    return namesSiteOf(entry, finding) && firstUnlisted(finding.code->macros, entry.macros) == nullptr &&
           firstUnlisted(finding.code->accesses, entry.accesses) == nullptr;
}

/// An entry with a count, and the places that it has been spent on.
struct Allowance {
    std::size_t index = 0;
    const Suppression* entry = nullptr;
    std::vector<const Finding*> places;
    std::size_t earlier = 0;  ///< How many of them were found before the open findings.

    /// Later launches find a place again. Findings without a line that come together are at different places.
    [[nodiscard]] bool has(const Finding& finding) const {
        return std::ranges::any_of(std::span(places).first(finding.location.line == 0 ? earlier : places.size()),
                                   [&](const Finding* place) { return isRepeatOf(*place, finding); });
    }

    void spendOn(Finding& finding) {
        finding.silencedBy.push_back(index);
        if (!has(finding)) {
            places.push_back(&finding);
        }
    }
};

/// In which order the findings get what there is, so that the new copy of a statement is the one that is left.
enum class Claim { Repeat, SameNeighbour, Any };

bool hasClaim(Claim claim, const Allowance& allowance, const Finding& finding) {
    const Suppression& entry = *allowance.entry;
    if (!finding.silencedBy.empty() || !covers(entry, finding)) {
        return false;
    }
    return allowance.has(finding) ||
           (claim != Claim::Repeat && allowance.places.size() < entry.count &&
            (claim == Claim::Any || matchesCode(entry.after, finding.code->previousStatement)));
}

void addOnce(std::vector<std::size_t>& indices, std::size_t index) {
    if (std::ranges::count(indices, index) == 0) {
        indices.push_back(index);
    }
}

bool isOneWord(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
    });
}

}  // namespace

bool matchesShellPattern(const std::string& pattern, const std::string& text) {
    return pattern.empty() || pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::vector<Location> placesOf(const Finding& finding) {
    std::vector<Location> places{finding.location};
    for (const Note& note : finding.notes) {
        if (finding.kind == Kind::Race && note.location.line != 0) {
            places.push_back(note.location);
        }
    }
    return places;
}

bool isRepeatOf(const Finding& one, const Finding& other) {
    return one.location == other.location && one.severity == other.severity && one.object == other.object &&
           one.parties == other.parties && one.code->kernel == other.code->kernel &&
           (one.kind == Kind::Race ? other.kind == Kind::Race : one.rule == other.rule);
}

std::string namesIn(const Finding& finding) {
    std::vector<std::string_view> names;
    for (const std::string_view party : finding.parties) {
        // The rest is wording, which a later release may change.
        const std::size_t start = party.find('`') + 1;
        const std::string_view name = party.substr(start, party.find('`', start) - start);
        if (isOneWord(name) && name != finding.object && std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    }
    return fmt::to_string(fmt::join(names, ", "));
}

bool namesSiteOf(const Suppression& entry, const Finding& finding) {
    if (!finding.code || !canBeSilenced(finding.kind)) {
        return false;
    }
    const CodeSite& site = *finding.code;
    return (!entry.kind || entry.kind->matches(finding)) && (!entry.severity || entry.severity == finding.severity) &&
           matchesShellPattern(entry.kernel, site.kernel) && matchesShellPattern(entry.function, site.function) &&
           matchesShellPattern(entry.object, finding.object) && matchesShellPattern(entry.about, namesIn(finding)) &&
           std::ranges::any_of(placesOf(finding), [&](const Location& place) { return namesPlace(entry, place); }) &&
           (entry.code.empty() || matchesCode(entry.code, site.statement)) &&
           (entry.at.empty() || (!site.statement.empty() && matchesExpression(entry.at, site.expression)));
}

const std::string* firstUnlisted(const std::vector<std::string>& pieces, const std::vector<std::string>& list) {
    std::vector<std::string> left = list;
    for (const std::string& piece : pieces) {
        auto match = std::ranges::find(left, withoutLayout(piece), withoutLayout);
        if (match == left.end()) {
            match = std::ranges::find_if(left, [&](const std::string& pattern) { return matchesCode(pattern, piece); });
        }
        if (match == left.end()) {
            return list.empty() ? nullptr : &piece;
        }
        left.erase(match);
    }
    return nullptr;
}

void applySuppressions(const std::vector<Suppression>& entries, std::span<Finding> silenced,
                       std::span<Finding* const> open) {
    std::vector<Allowance> allowances;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        Allowance allowance{index, &entries[index]};
        const auto markIfUnlimited = [&](Finding& finding) {
            if (entries[index].count == 0 && covers(entries[index], finding)) {
                addOnce(finding.silencedBy, index);
            }
        };
        for (Finding& finding : silenced) {
            markIfUnlimited(finding);
            if (std::ranges::count(finding.silencedBy, index) != 0 && !allowance.has(finding)) {
                allowance.places.push_back(&finding);
            }
        }
        std::ranges::for_each(open, [&](Finding* finding) { markIfUnlimited(*finding); });
        if (entries[index].count != 0) {
            allowance.earlier = allowance.places.size();
            allowances.push_back(std::move(allowance));
        }
    }
    for (const Claim claim : {Claim::Repeat, Claim::SameNeighbour, Claim::Any}) {
        for (Allowance& allowance : allowances) {
            for (Finding* finding : open) {
                if (hasClaim(claim, allowance, *finding)) {
                    allowance.spendOn(*finding);
                }
            }
        }
    }
}

}  // namespace clcheck
