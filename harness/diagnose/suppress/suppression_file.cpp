#include "diagnose/suppress/suppression_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <sstream>

#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

constexpr std::uintmax_t largestSuppressionFile = 16 << 20;

struct TextKey {
    std::string_view name;
    std::string Suppression::*field;
};

constexpr auto textKeys = std::to_array<TextKey>({{"kernel", &Suppression::kernel},
                                                  {"file", &Suppression::file},
                                                  {"function", &Suppression::function},
                                                  {"object", &Suppression::object},
                                                  {"about", &Suppression::about},
                                                  {"code", &Suppression::code},
                                                  {"at", &Suppression::at},
                                                  {"after", &Suppression::after}});

[[noreturn]] void rejectSuppression(const toml::source_region& where, std::string_view cause) {
    throw Error(fmt::format("{}:{}: {}", where.path ? *where.path : "", where.begin.line, cause));
}

std::string textOf(const toml::node& value, std::string_view key) {
    auto text = value.value_or(std::string());
    if (text.empty()) {
        rejectSuppression(value.source(), fmt::format("'{}' must be text in quotes, and not empty", key));
    }
    return text;
}

Selector kindOf(const toml::node& value) {
    const std::string name = textOf(value, "kind");
    const auto kind = parseSelector(name);
    if (!kind) {
        rejectSuppression(value.source(), whyNoSelector(name));
    }
    if (!canBeSilenced(kind->kind)) {
        rejectSuppression(value.source(), fmt::format("'{}' cannot be silenced", name));
    }
    return *kind;
}

Severity severityOf(const toml::node& value) {
    const std::string name = textOf(value, "severity");
    if (name != "error" && name != "warning") {
        rejectSuppression(value.source(), R"('severity' must be "error" or "warning")");
    }
    return name == "error" ? Severity::Error : Severity::Warning;
}

std::vector<std::string> textsOf(const toml::node& value, std::string_view key) {
    if (!value.is_array() || value.as_array()->empty()) {
        rejectSuppression(value.source(), fmt::format("'{}' must be a list in square brackets, and not empty", key));
    }
    std::vector<std::string> texts;
    std::ranges::transform(*value.as_array(), std::back_inserter(texts),
                           [&](const toml::node& item) { return textOf(item, key); });
    return texts;
}

unsigned numberOf(const toml::node& value, std::string_view key) {
    const auto number = value.value_exact<std::int64_t>().value_or(0);
    if (number < 1 || number > std::numeric_limits<unsigned>::max()) {
        rejectSuppression(value.source(), fmt::format("'{}' must be a whole number from 1 up, without quotes", key));
    }
    return static_cast<unsigned>(number);
}

void parseSuppressionKey(const toml::key& key, const toml::node& value, Suppression& suppression) {
    const auto* text = std::ranges::find(textKeys, key.str(), &TextKey::name);
    if (text != textKeys.end()) {
        suppression.*text->field = textOf(value, key);
    } else if (key == "kind") {
        suppression.kind = kindOf(value);
    } else if (key == "severity") {
        suppression.severity = severityOf(value);
    } else if (key == "macros" || key == "accesses") {
        (key == "macros" ? suppression.macros : suppression.accesses) = textsOf(value, key);
    } else if (key == "line" || key == "count") {
        (key == "line" ? suppression.line : suppression.count) = numberOf(value, key);
    } else if (key != "reason") {
        rejectSuppression(key.source(),
                          fmt::format("unknown key '{}'; the keys are kind, severity, kernel, file, function, object, "
                                      "about, code, at, macros, accesses, after, line, count and reason",
                                      key.str()));
    }
}

Suppression parseSuppression(const toml::table& entry, const std::filesystem::path& file) {
    Suppression suppression{.place = {file, entry.source().begin.line}};
    for (const auto& [key, value] : entry) {
        parseSuppressionKey(key, value, suppression);
    }
    const Suppression blank{.severity = suppression.severity,
                            .macros = suppression.macros,
                            .accesses = suppression.accesses,
                            .after = suppression.after,
                            .count = suppression.count};
    if (suppression == blank) {
        rejectSuppression(entry.source(), "this entry would silence everything; give a kind, kernel, file or code");
    }
    return suppression;
}

toml::table parseSuppressionToml(std::string_view text, const std::filesystem::path& file) {
    try {
        return toml::parse(text, file.string());
    } catch (const toml::parse_error& error) {
        rejectSuppression(error.source(), error.description());
    }
}

std::vector<Suppression> parseSuppressions(std::string_view text, const std::filesystem::path& file) {
    std::vector<Suppression> suppressions;
    for (const auto& [key, entries] : parseSuppressionToml(text, file)) {
        if (key != "suppress" || !entries.is_array_of_tables()) {
            rejectSuppression(key.source(),
                              fmt::format("unexpected '{}'; each entry starts with a line [[suppress]]", key.str()));
        }
        for (const toml::node& entry : *entries.as_array()) {
            suppressions.push_back(parseSuppression(*entry.as_table(), file));
        }
    }
    return suppressions;
}

std::string readSuppressionText(const std::filesystem::path& file) {
    if (std::filesystem::is_regular_file(file) && std::filesystem::file_size(file) > largestSuppressionFile) {
        throw Error(fmt::format("{}: a suppression file may have at most 16 MiB", file.string()));
    }
    return readFile(file);
}

std::string inTomlQuotes(const std::string& text) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return quoted.str();
}

std::string formatSuppression(const Suppression& suppression, std::string_view lineEnd) {
    std::string entry = fmt::format("[[suppress]]{}", lineEnd);
    const auto add = [&](std::string_view key, const auto& value) {
        entry += fmt::format("{} = {}{}", key, value, lineEnd);
    };
    if (suppression.kind) {
        add("kind", inTomlQuotes(nameOf(*suppression.kind)));
    }
    if (suppression.severity) {
        add("severity", inTomlQuotes(suppression.severity == Severity::Error ? "error" : "warning"));
    }
    for (const auto& [key, field] : textKeys) {
        if (!(suppression.*field).empty()) {
            add(key, inTomlQuotes(suppression.*field));
        }
    }
    for (auto [key, items] : {std::pair("macros", suppression.macros), std::pair("accesses", suppression.accesses)}) {
        std::ranges::transform(items, items.begin(), inTomlQuotes);
        if (!items.empty()) {
            add(key, fmt::format("[{}]", fmt::join(items, ", ")));
        }
    }
    for (const auto& [key, number] : {std::pair("line", suppression.line), std::pair("count", suppression.count)}) {
        if (number != 0) {
            add(key, number);
        }
    }
    return entry;
}

}  // namespace

std::vector<Suppression> readSuppressions(const std::vector<std::filesystem::path>& files) {
    std::vector<Suppression> all;
    std::set<std::filesystem::path> seen;
    for (const auto& file : files) {
        const auto entries = parseSuppressions(readSuppressionText(file), file);
        // A file that is named twice must not double its counts.
        std::error_code isPipe;
        if (seen.insert(std::filesystem::canonical(file, isPipe)).second || isPipe) {
            all.insert(all.end(), entries.begin(), entries.end());
        }
    }
    return all;
}

std::size_t appendSuppressions(const std::filesystem::path& file, const std::vector<Suppression>& suppressions) {
    std::string text = std::filesystem::is_regular_file(file) ? readSuppressionText(file) : "";
    auto present = parseSuppressions(text, file);
    const std::size_t before = present.size();
    const std::string lineEnd = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    for (const Suppression& suppression : suppressions) {
        if (suppression.count != 0 || std::ranges::find(present, suppression) == present.end()) {
            present.push_back(suppression);
            text += (text.empty() ? "" : lineEnd) + formatSuppression(suppression, lineEnd);
        }
    }
    // A file that lists its entries inline cannot be added to; it must not be left unreadable.
    parseSuppressions(text, file);
    writeFileAtomically(file, text);
    return present.size() - before;
}

}  // namespace clcheck
