#include "diagnose/causes/old_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <iterator>
#include <set>
#include <sstream>

namespace clcheck {
namespace {

bool isPartOfName(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

std::vector<std::string> namesIn(std::string text) {
    std::ranges::replace_if(text, std::not_fn(isPartOfName), ' ');
    std::istringstream words(text);
    return {std::istream_iterator<std::string>(words), {}};
}

/// What a line such as `int i = y * width + x;` assigns to, or nothing.
std::string assignedName(const std::string& line) {
    const std::size_t sign = line.find('=');
    const std::string left = line.substr(0, sign);
    if (sign == std::string::npos || line[sign + 1] == '=' || left.find_first_of("[(/") != std::string::npos) {
        return {};
    }
    const auto names = namesIn(left);
    return names.empty() ? "" : names.back();
}

class SourceLines {
public:
    explicit SourceLines(const RunResult& run) {
        for (const auto& [name, text] : run.sources) {
            std::istringstream stream(text);
            for (std::string line; std::getline(stream, line);) {
                lines_[name].push_back(line);
            }
        }
    }

    [[nodiscard]] std::string line(const std::string& file, unsigned number) const {
        const auto lines = lines_.find(file);
        return lines == lines_.end() || number == 0 || number > lines->second.size() ? "" : lines->second[number - 1];
    }

    [[nodiscard]] std::string span(const Location& place) const {
        const std::string text = line(place.file, place.line);
        return place.column == 0 || place.column > text.size() ? "" : text.substr(place.column - 1, place.length);
    }

    /// The lines above the place that assign to the names, or to what those are computed from; the nearest first.
    [[nodiscard]] std::vector<unsigned> feeding(const Location& place, const std::string& expression) const {
        constexpr unsigned farthest = 200;
        const auto first = namesIn(expression);
        std::set<std::string> names(first.begin(), first.end());
        std::vector<unsigned> found;
        for (unsigned number = place.line - 1; number > 0 && place.line - number < farthest; --number) {
            const std::string text = line(place.file, number);
            if (const std::string name = assignedName(text); names.contains(name)) {
                found.push_back(number);
                std::ranges::copy(namesIn(text.substr(text.find('='))), std::inserter(names, names.end()));
            }
        }
        return found;
    }

private:
    std::map<std::string, std::vector<std::string>> lines_;
};

std::string subscriptIn(const std::string& access) {
    const std::size_t open = access.find('[');
    return open == std::string::npos || access.back() != ']' ? "" : access.substr(open + 1, access.size() - open - 2);
}

const Note* declarationIn(const Finding& finding) {
    const auto note = std::ranges::find_if(
        finding.notes, [](const Note& one) { return one.message.find("is declared") != std::string::npos; });
    return note == finding.notes.end() ? nullptr : &*note;
}

/// A race within one line is that of an update, which gives no first value.
bool isUpdate(const Finding& race) {
    return !race.notes.empty() && race.notes.front().location.line == race.location.line;
}

void guessFlow(Finding& finding, const RunResult& run, const SourceLines& source) {
    const std::string text = source.span(finding.location);
    const auto lines = source.feeding(finding.location, finding.kind == Kind::OutOfBounds ? subscriptIn(text) : text);
    for (const Finding& other : run.findings) {
        const bool isTooEarly = finding.kind == Kind::Uninitialized && other.kind == Kind::Race &&
                                other.object == finding.object && !isUpdate(other);
        const bool flows = finding.kind != Kind::Uninitialized && other.location.file == finding.location.file &&
                           std::ranges::count(lines, other.location.line) != 0;
        const bool isInside = other.location.line == finding.location.line &&
                              other.location.column > finding.location.column &&
                              other.location.column < finding.location.column + finding.location.length;
        if (isTooEarly || flows || isInside) {
            finding.fedBy.push_back(other.location);
        }
    }
}

/// Sites of one kind on one object take the place of the first.
Location placeOfFirstLike(const Finding& finding, const RunResult& run) {
    return std::ranges::find_if(
               run.findings,
               [&](const Finding& other) { return other.kind == finding.kind && other.object == finding.object; })
        ->location;
}

void guessOrigin(Finding& finding, const RunResult& run, const SourceLines& source) {
    const Note* declaration = declarationIn(finding);
    const Location first = placeOfFirstLike(finding, run);
    const auto blame = [&](std::string_view stem, const Location& place) {
        finding.origin = Note{fmt::format("{} `{}`", stem, finding.object), place};
    };
    if (finding.kind == Kind::Signedness && declaration != nullptr) {
        finding.rule = Rule::HostSign;
        blame("the host's data is declared with the other sign in", declaration->location);
    } else if (finding.kind == Kind::Uninitialized) {
        blame("no first value is given to all of", declaration != nullptr ? declaration->location : first);
    } else if (finding.kind == Kind::Race) {
        blame("work-items race on", first);
    } else if (finding.kind == Kind::OutOfBounds) {
        const std::string index = subscriptIn(source.span(first));
        const auto lines = source.feeding(first, index);
        const bool isVariable = !lines.empty() && assignedName(source.line(first.file, lines.front())) == index;
        blame(index.empty() ? "an access goes outside" : fmt::format("the index `{}` goes outside", index),
              isVariable ? Location{first.file, lines.front()} : first);
    }
}

}  // namespace

void completeOldFindings(RunResult& run) {
    const SourceLines source(run);
    for (Finding& finding : run.findings) {
        if (finding.rule || finding.location.line == 0) {
            continue;
        }
        guessFlow(finding, run, source);
        if (!finding.object.empty()) {
            guessOrigin(finding, run, source);
        }
    }
}

}  // namespace clcheck
