#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cases/read/place.hpp"

namespace clcheck {

/// A TOML value. Unlike toml++'s nodes it keeps its line when copied, and a table keeps the order of the file.
/// The accessors throw CaseError when the value is of another type.
struct Node {
    enum class Type { Table, List, Text, Integer, Float, Boolean };

    Type type = Type::Table;
    std::string key;  ///< An item of a list has the list's key.
    Place place;
    std::string text;
    std::int64_t integer = 0;  ///< Also a boolean.
    double real = 0;
    std::vector<Node> children;

    static Node ofText(std::string key, std::string text);
    static Node ofInteger(std::string key, std::int64_t value);

    [[nodiscard]] bool isTable() const { return type == Type::Table; }
    [[nodiscard]] bool isList() const { return type == Type::List; }
    [[nodiscard]] bool isText() const { return type == Type::Text; }
    [[nodiscard]] bool isFalse() const { return type == Type::Boolean && integer == 0; }

    [[nodiscard]] const std::string& asText() const;
    [[nodiscard]] bool asBoolean() const;
    /// The index of the text among `choices`.
    [[nodiscard]] std::size_t asChoice(const std::vector<std::string>& choices) const;
    /// The entries of a table.
    [[nodiscard]] const std::vector<Node>& entries() const;
    /// The items of a list; any other value is a list of itself.
    [[nodiscard]] std::vector<const Node*> items() const;

    [[nodiscard]] const Node* find(std::string_view name) const;
    Node* find(std::string_view name);
    /// Adds an entry to a table, or replaces the one with its key.
    Node& set(Node entry);
    void remove(std::string_view name);

    /// Refuses any other key in this table.
    void allowKeys(const std::vector<std::string>& known) const;
    [[noreturn]] void fail(const std::string& cause) const { place.fail(key + ": " + cause); }
    [[noreturn]] void failExpecting(std::string_view wanted) const;
};

}  // namespace clcheck
