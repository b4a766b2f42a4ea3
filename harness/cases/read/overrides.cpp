#include "cases/read/overrides.hpp"

#include <limits>

#include "cases/read/toml_text.hpp"

namespace clcheck {
namespace {

void replaceLocalSize(Node& launch, const Node* global, const Shape& local) {
    if (global == nullptr || global->items().size() != local.size()) {
        return;
    }
    Node list{.type = Node::Type::List, .key = "local", .place = global->place};
    for (const std::size_t size : local) {
        list.children.push_back(Node::ofInteger("local", static_cast<std::int64_t>(size)));
    }
    launch.set(list);
}

/// In a variant, a group or a launch.
void replaceLocalSizes(Node& table, const Node* outerGlobal, const Shape& local) {
    const Node* global = table.find("global") != nullptr ? table.find("global") : outerGlobal;
    Node* launches = table.find("launches");
    if (launches == nullptr || !launches->isList()) {
        replaceLocalSize(table, global, local);
        return;
    }
    for (Node& launch : launches->children) {
        if (launch.find("copy") == nullptr) {
            replaceLocalSizes(launch, global, local);
        }
    }
}

void useEdgeValues(Node& pattern) {
    Node* fill = pattern.find("fill");
    const auto flag = [](const char* key) { return Node{.type = Node::Type::Boolean, .key = key, .integer = 1}; };
    if (fill != nullptr && fill->isText() && fill->text == "sorted") {
        *fill = {.key = "fill", .place = fill->place, .children = {flag("sorted")}};
    }
    if (fill != nullptr && fill->isTable()) {
        fill->set(flag("edges"));
    } else if (fill == nullptr || (fill->isText() && (fill->text == "random" || fill->text == "picture"))) {
        pattern.set(Node::ofText("fill", "edges"));
    }
}

void useEdgeValuesInBuffer(Node& buffer) {
    const Node* role = buffer.find("role");
    if (buffer.find("shape") == nullptr || buffer.find("values") != nullptr || buffer.find("file") != nullptr ||
        (role != nullptr && role->text != "in" && role->text != "inout")) {
        return;
    }
    useEdgeValues(buffer);
    if (Node* fields = buffer.find("fields")) {
        for (auto& field : fields->children) {
            useEdgeValues(field);
        }
    }
}

/// The numbers that an entry of [args] spells out. Null when it has none.
Node* numbersOf(Node& argument) {
    if (!argument.isTable()) {
        return &argument;
    }
    return argument.find("value") != nullptr ? argument.find("value") : argument.find("values");
}

void setNumbers(Node& numbers, const std::string& setting, const std::string& text) {
    const Node parsed = parseToml("value = " + text, "--set " + setting);
    Node value = *parsed.find("value");
    value.key = numbers.key;
    numbers = std::move(value);
}

}  // namespace

void dropExpected(Node& argument) {
    if (!argument.isTable()) {
        return;
    }
    const auto has = [&](const char* key) { return argument.find(key) != nullptr; };
    if (has("shape") || has("values") || has("file")) {
        argument.remove("expected");
    } else if (Node* expected = argument.find("expected")) {
        expected->key = "shaped_like";
    }
}

std::string argumentSetting(const std::string& name) {
    return "args." + name;
}

std::vector<std::string> argumentSettings(Node& variant) {
    std::vector<std::string> settings;
    if (Node* arguments = variant.find("args")) {
        for (Node& argument : arguments->children) {
            if (numbersOf(argument) != nullptr) {
                settings.push_back(argumentSetting(argument.key));
            }
        }
    }
    return settings;
}

std::vector<std::string> Overrides::asOptions() const {
    std::vector<std::string> words;
    for (const auto& [name, value] : params) {
        words.insert(words.end(), {"--set", std::string(name).append("=").append(value)});
    }
    if (seed) {
        words.insert(words.end(), {"--seed", std::to_string(*seed)});
    }
    if (!local.empty()) {
        std::string sizes;
        for (const std::size_t size : local) {
            sizes += (sizes.empty() ? "" : ",") + std::to_string(size);
        }
        words.insert(words.end(), {"--local", sizes});
    }
    if (refill) {
        words.emplace_back("--refill");
    }
    if (edges) {
        words.emplace_back("--edges");
    }
    for (const auto& [buffer, patch] : patches) {
        for (const std::string& option : patchOptions(buffer, patch)) {
            words.insert(words.end(), {"--put", option});
        }
    }
    if (ignoreExpected) {
        words.emplace_back("--ignore-expected");
    }
    return words;
}

void Overrides::applyTo(Node& variant) const {
    if (seed) {
        const bool fitsToml = *seed <= std::numeric_limits<std::int64_t>::max();
        variant.set(fitsToml ? Node::ofInteger("seed", static_cast<std::int64_t>(*seed))
                             : Node::ofText("seed", std::to_string(*seed)));
    }
    if (!local.empty()) {
        replaceLocalSizes(variant, nullptr, local);
    }
    if (ignoresConstraints) {
        variant.remove("constraints");
    }
    Node* arguments = variant.find("args");
    if (arguments == nullptr) {
        return;
    }
    for (auto& argument : arguments->children) {
        if (const auto setting = params.find(argumentSetting(argument.key));
            setting != params.end() && numbersOf(argument) != nullptr) {
            setNumbers(*numbersOf(argument), setting->first, setting->second);
        }
        if (argument.isTable() && edges) {
            useEdgeValuesInBuffer(argument);
        }
        if (ignoreExpected) {
            dropExpected(argument);
        }
    }
}

}  // namespace clcheck
