#include "tools/exec/host_types/call_text.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "core/support/files.hpp"
#include "tools/exec/places/own_code.hpp"

namespace clcheck {
namespace {

using CodeLine = std::vector<SourceToken>;

constexpr std::size_t longestStatement = 8;

/// Where the code has the tokens of the phrase. Both are its end if it does not.
std::pair<CodeLine::const_iterator, CodeLine::const_iterator> findPhrase(const CodeLine& code,
                                                                         std::string_view phrase) {
    const CodeLine wanted = tokensOfSource(phrase, SourceLanguage::C);
    const auto isSame = [](const SourceToken& one, const SourceToken& other) { return one.text == other.text; };
    return std::default_searcher(wanted.begin(), wanted.end(), isSame)(code.begin(), code.end());
}

bool hasPhrase(const CodeLine& code, std::string_view phrase) {
    return findPhrase(code, phrase).first != code.end();
}

bool startsWithPhrase(const CodeLine& code, std::string_view phrase) {
    return !code.empty() && findPhrase(code, phrase).first == code.begin();
}

CodeLine statementAround(const std::vector<CodeLine>& lines, std::size_t index) {
    const auto endsStatement = [](const CodeLine& line) {
        return hasPhrase(line, ";") || hasPhrase(line, "{") || hasPhrase(line, "}");
    };
    std::size_t first = index;
    while (first > 0 && index - first < longestStatement && !endsStatement(lines[first - 1])) {
        --first;
    }
    CodeLine statement;
    for (std::size_t at = first; at < std::min(lines.size(), index + longestStatement); ++at) {
        statement.insert(statement.end(), lines[at].begin(), lines[at].end());
        if (at >= index && hasPhrase(lines[at], ";")) {
            break;
        }
    }
    return statement;
}

/// What stands so many commas after `start`, if that is a name and nothing more.
std::string nameAfter(const CodeLine& code, std::string_view start, unsigned commas) {
    auto at = findPhrase(code, start).second;
    for (; commas > 0 && at != code.end(); ++at) {
        commas -= at->text == "," ? 1 : 0;
    }
    const bool isWhole = code.end() - at > 1 && (at[1].text == "," || at[1].text == ")");
    return isWhole ? std::string(at->text) : "";
}

}  // namespace

const std::vector<CodeLine>& CallText::linesOf(const std::string& file) {
    const auto [entry, isNew] = files_.try_emplace(file);
    auto& [text, lines] = entry->second;
    if (std::error_code isGone;
        isNew && std::filesystem::is_regular_file(file, isGone) && access(file.c_str(), R_OK) == 0) {
        text = readFile(file);
        for (const SourceToken& token : tokensOfSource(text, languageOfFile(file))) {
            lines.resize(token.line);
            lines.back().push_back(token);
        }
    }
    return lines;
}

std::optional<Location> CallText::mentionOf(const Location& call, const std::string& text) {
    const auto callers = symbolizer_.callersOf(withoutRuntimeLibraries(host::stackIn(call).value_or(host::Stack{})));
    const auto found = std::ranges::find_if(callers, [&](const Caller& caller) {
        const std::size_t index = caller.location.line - std::size_t{1};
        const auto& lines = linesOf(caller.location.file);
        return !isForeignSource(caller.location.file) && index < lines.size() &&
               hasPhrase(statementAround(lines, index), text);
    });
    if (found == callers.end()) {
        return std::nullopt;
    }
    return host::placeholderOfLine(found->location.file, found->location.line);
}

Location CallText::assignmentOfArray(const HostData& data) {
    const host::Stack stack = host::stackIn(data.call).value_or(host::Stack{});
    if (stack.empty() || stack.front().position - 1 >= linesOf(stack.front().file).size()) {
        return {};
    }
    const auto& lines = linesOf(stack.front().file);
    const std::size_t call = stack.front().position - 1;
    const CodeLine& code = lines[call];
    const std::string name = nameAfter(code, "hostbuf=", 0) + nameAfter(code, "to_device(", 1) +
                             nameAfter(code, "enqueue_copy(", data.passage == Passage::FromBuffer ? 1 : 2);
    for (std::size_t index = call; !name.empty() && index-- > 0;) {
        const CodeLine& line = lines[index];
        if (startsWithPhrase(line, name + "=")) {
            // One in another block may not have run.
            return line.front().column <= code.front().column ? host::placeholderOfLine(stack.front().file, index + 1)
                                                              : Location{};
        }
        if (startsWithPhrase(line, "def") || (startsWithPhrase(line, "for") && hasPhrase(line, name))) {
            break;
        }
    }
    return {};
}

}  // namespace clcheck
