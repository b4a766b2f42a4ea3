#include "cases/read/node.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/support/nearest_name.hpp"

namespace clcheck {

Node Node::ofText(std::string key, std::string text) {
    return {.type = Type::Text, .key = std::move(key), .text = std::move(text)};
}

Node Node::ofInteger(std::string key, std::int64_t value) {
    return {.type = Type::Integer, .key = std::move(key), .integer = value};
}

const std::string& Node::asText() const {
    if (!isText()) {
        failExpecting("text in quotes");
    }
    return text;
}

bool Node::asBoolean() const {
    if (type != Type::Boolean) {
        failExpecting("true or false");
    }
    return integer != 0;
}

std::size_t Node::asChoice(const std::vector<std::string>& choices) const {
    const auto found = std::find(choices.begin(), choices.end(), asText());
    if (found == choices.end()) {
        fail(fmt::format("'{}' is unknown; {}", text, suggestName(text, choices)));
    }
    return found - choices.begin();
}

const std::vector<Node>& Node::entries() const {
    if (!isTable()) {
        failExpecting("a table");
    }
    return children;
}

std::vector<const Node*> Node::items() const {
    if (!isList()) {
        return {this};
    }
    std::vector<const Node*> all;
    all.reserve(children.size());
    for (const auto& child : children) {
        all.push_back(&child);
    }
    return all;
}

const Node* Node::find(std::string_view name) const {
    const auto found = std::find_if(entries().begin(), entries().end(), [&](const Node& e) { return e.key == name; });
    return found == children.end() ? nullptr : &*found;
}

Node* Node::find(std::string_view name) {
    return const_cast<Node*>(std::as_const(*this).find(name));
}

Node& Node::set(Node entry) {
    if (Node* old = find(entry.key)) {
        return *old = std::move(entry);
    }
    return children.emplace_back(std::move(entry));
}

void Node::remove(std::string_view name) {
    std::erase_if(children, [&](const Node& entry) { return entry.key == name; });
}

void Node::allowKeys(const std::vector<std::string>& known) const {
    for (const auto& entry : entries()) {
        if (std::find(known.begin(), known.end(), entry.key) == known.end()) {
            entry.place.fail(fmt::format("unknown key '{}'{}; {}", entry.key, key.empty() ? "" : " in " + key,
                                         suggestName(entry.key, known)));
        }
    }
}

void Node::failExpecting(std::string_view wanted) const {
    // In the order of Type.
    constexpr std::array names{"a table", "a list", "text", "an integer", "a float", "a boolean"};
    fail(fmt::format("expected {}, but found {}", wanted, names[static_cast<std::size_t>(type)]));
}

}  // namespace clcheck
