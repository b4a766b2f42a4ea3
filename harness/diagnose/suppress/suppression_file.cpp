#include "diagnose/suppress/suppression_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <limits>
#include <sstream>

#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

constexpr std::uintmax_t largestSuppressionFile = 16 << 20;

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

unsigned lineNumberOf(const toml::node& value) {
    const auto line = value.value_exact<std::int64_t>().value_or(0);
    if (line < 1 || line > std::numeric_limits<unsigned>::max()) {
        rejectSuppression(value.source(), "'line' must be a whole number from 1 up, without quotes");
    }
    return static_cast<unsigned>(line);
}

Suppression parseSuppression(const toml::table& entry) {
    Suppression suppression;
    for (const auto& [key, value] : entry) {
        if (key == "kind") {
            suppression.kind = kindOf(value);
        } else if (key == "kernel") {
            suppression.kernel = textOf(value, key);
        } else if (key == "file") {
            suppression.file = textOf(value, key);
        } else if (key == "line") {
            suppression.line = lineNumberOf(value);
        } else if (key != "reason") {
            rejectSuppression(key.source(), fmt::format("unknown key '{}'; the keys are kind, kernel, file, line and "
                                                        "reason",
                                                        key.str()));
        }
    }
    if (suppression == Suppression{}) {
        rejectSuppression(entry.source(), "this entry would silence everything; give a kind, kernel, file or line");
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
            suppressions.push_back(parseSuppression(*entry.as_table()));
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

std::string formatSuppression(const Suppression& suppression) {
    std::ostringstream entry;
    const auto addText = [&](std::string_view key, std::string_view text) {
        if (!text.empty()) {
            entry << key << " = "
                  << toml::toml_formatter(toml::value(std::string(text)), toml::format_flags::allow_unicode_strings)
                  << '\n';
        }
    };
    entry << "[[suppress]]\n";
    addText("kind", suppression.kind ? nameOf(*suppression.kind) : "");
    addText("kernel", suppression.kernel);
    addText("file", suppression.file);
    if (suppression.line != 0) {
        entry << "line = " << suppression.line << '\n';
    }
    return entry.str();
}

}  // namespace

std::vector<Suppression> readSuppressions(const std::vector<std::filesystem::path>& files) {
    std::vector<Suppression> all;
    for (const auto& file : files) {
        const auto entries = parseSuppressions(readSuppressionText(file), file);
        all.insert(all.end(), entries.begin(), entries.end());
    }
    return all;
}

std::size_t appendSuppressions(const std::filesystem::path& file, const std::vector<Suppression>& suppressions) {
    std::string text = std::filesystem::is_regular_file(file) ? readSuppressionText(file) : "";
    auto present = parseSuppressions(text, file);
    const std::size_t before = present.size();
    for (const Suppression& suppression : suppressions) {
        if (std::ranges::find(present, suppression) == present.end()) {
            present.push_back(suppression);
            text += (text.empty() ? "" : "\n") + formatSuppression(suppression);
        }
    }
    // A file that lists its entries inline cannot be added to; it must not be left unreadable.
    parseSuppressions(text, file);
    writeFileAtomically(file, text);
    return present.size() - before;
}

}  // namespace clcheck
