#include "cases/read/toml_text.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "cases/read/expression.hpp"
#include "core/data/limits.hpp"
#include "core/support/cache.hpp"

namespace clcheck {
namespace {

[[noreturn]] void failTooDeep(const Place& place) {
    place.fail(fmt::format("tables and lists are nested deeper than the limit of {}", limits::nesting));
}

/// toml++ limits the nesting of values but not of dotted keys, and recurses until the stack ends.
void refuseEndlessKeys(std::string_view text, Place place) {
    constexpr std::size_t harmlessParts = 200;
    std::size_t parts = 0;
    char quote = 0;
    char previous = 0;
    for (const char letter : text) {
        if (letter == '\n') {
            ++place.line;
            parts = 0;
            quote = 0;
        } else if (quote != 0) {
            const bool closes = letter == quote && quote != '#' && !(quote == '"' && previous == '\\');
            quote = closes ? '\0' : quote;
        } else if (letter == '"' || letter == '\'' || letter == '#') {
            quote = letter;
        } else if (letter == ',') {
            parts = 0;
        } else if (letter == '.' && ++parts > harmlessParts) {
            failTooDeep(place);
        }
        previous = previous == '\\' ? '\0' : letter;
    }
}

Node convertToml(const toml::node& source, std::string key, const Place& outer, std::size_t depth) {
    Node node{.key = std::move(key), .place = {outer.file, std::max(source.source().begin.line, outer.line)}};
    if (depth > limits::nesting) {
        failTooDeep(node.place);
    }
    const Place fileStart{outer.file};
    if (const auto* table = source.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [name, value] : *table) {
            entries.emplace_back(&name, &value);
        }
        std::sort(entries.begin(), entries.end(), [](const auto& left, const auto& right) {
            return left.first->source().begin < right.first->source().begin;
        });
        for (const auto& [name, value] : entries) {
            node.children.push_back(convertToml(*value, std::string(name->str()), fileStart, depth + 1));
        }
    } else if (const auto* list = source.as_array()) {
        node.type = Node::Type::List;
        node.children.reserve(list->size());
        for (const auto& item : *list) {
            node.children.push_back(convertToml(item, node.key, node.place, depth + 1));
        }
    } else if (const auto* text = source.as_string()) {
        node.type = Node::Type::Text;
        node.text = text->get();
    } else if (const auto* integer = source.as_integer()) {
        node.type = Node::Type::Integer;
        node.integer = integer->get();
    } else if (const auto* real = source.as_floating_point()) {
        node.type = Node::Type::Float;
        node.real = real->get();
    } else if (const auto* boolean = source.as_boolean()) {
        node.type = Node::Type::Boolean;
        node.integer = boolean->get() ? 1 : 0;
    } else {
        node.fail("a date or a time has no meaning in a case; put text in quotes");
    }
    return node;
}

std::string tomlKey(const Node& entry) {
    return isIdentifier(entry.key) ? entry.key : tomlString(entry.key);
}

std::string tomlValue(const Node& node) {
    switch (node.type) {
        case Node::Type::Text:
            return tomlString(node.text);
        case Node::Type::Integer:
            return std::to_string(node.integer);
        case Node::Type::Boolean:
            return node.integer != 0 ? "true" : "false";
        case Node::Type::Float: {
            const std::string digits = fmt::format("{}", node.real);
            return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
        }
        default:
            break;
    }
    std::string inside;
    for (const auto& child : node.children) {
        inside += (inside.empty() ? "" : ", ") + (node.isTable() ? tomlKey(child) + " = " : "") + tomlValue(child);
    }
    return node.isTable() ? "{ " + inside + " }" : "[" + inside + "]";
}

std::string tomlSection(const std::string& heading, const Node& table) {
    std::string text = "\n" + heading + "\n";
    for (const auto& entry : table.entries()) {
        text += tomlKey(entry) + " = " + tomlValue(entry) + "\n";
    }
    return text;
}

void addFlattened(const Node& node, const std::string& key, std::map<std::string, std::string>& values) {
    constexpr std::size_t longestValue = 200;
    if (node.isTable() || (node.isList() && node.key == "launches")) {
        std::size_t number = 0;
        for (const Node& child : node.children) {
            const std::string step =
                node.isList() ? fmt::format("[{}]", ++number) : (key.empty() ? "" : ".") + tomlKey(child);
            addFlattened(child, key + step, values);
        }
    } else if (const std::string text = tomlValue(node); text.size() > longestValue) {
        values[key] = fmt::format("{} ... ({:.8})", text.substr(0, longestValue), contentHash(text));
    } else {
        values[key] = text;
    }
}

}  // namespace

std::map<std::string, std::string> flattenToml(const Node& table) {
    std::map<std::string, std::string> values;
    addFlattened(table, "", values);
    return values;
}

Node parseToml(std::string_view text, const std::string& fileName) {
    const Place start{std::make_shared<const std::string>(fileName)};
    refuseEndlessKeys(text, start);
    try {
        return convertToml(toml::parse(text), "", start, 0);
    } catch (const toml::parse_error& error) {
        Place{start.file, error.source().begin.line}.fail(fmt::format("not valid TOML: {}", error.description()));
    }
}

std::string formatToml(const Node& table) {
    std::string values;
    std::string sections;
    for (const auto& entry : table.entries()) {
        if (entry.isTable()) {
            sections += tomlSection("[" + tomlKey(entry) + "]", entry);
        } else if (entry.key == "launches") {
            for (const Node* launch : entry.items()) {
                sections += tomlSection("[[launches]]", *launch);
            }
        } else {
            values += tomlKey(entry) + " = " + tomlValue(entry) + "\n";
        }
    }
    return values + sections;
}

}  // namespace clcheck
