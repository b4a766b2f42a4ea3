#include "cases/read/refill.hpp"

#include <algorithm>

#include "cases/read/overrides.hpp"

namespace clcheck {
namespace {

bool hasRefill(const Node& argument) {
    return argument.isTable() && argument.find("refill") != nullptr && !argument.find("refill")->isFalse();
}

/// Returns the kinds that the new contents may cause.
std::vector<Node> refillBuffer(Node& buffer) {
    const Node refill = *buffer.find("refill");
    requireRefillKeys(refill);
    for (const char* key : {"refill", "file", "values", "fill", "range", "fields", "put"}) {
        buffer.remove(key);
    }
    std::vector<Node> allowed;
    for (const Node& entry : refill.entries()) {
        if (entry.key == "allow") {
            std::ranges::transform(entry.items(), std::back_inserter(allowed), [](const Node* item) { return *item; });
        } else {
            buffer.set(entry);
        }
    }
    return allowed;
}

void addAllowed(Node& variant, const std::vector<Node>& more) {
    Node list{.type = Node::Type::List, .key = "allow", .place = variant.place};
    if (const Node* before = variant.find("allow")) {
        list.children = before->isList() ? before->children : std::vector{*before};
    }
    std::ranges::copy_if(more, std::back_inserter(list.children), [&](const Node& item) {
        return std::ranges::count(list.children, item.text, &Node::text) == 0;
    });
    if (!list.children.empty()) {
        variant.set(std::move(list));
    }
}

}  // namespace

void requireRefillKeys(const Node& refill) {
    if (!refill.isTable()) {
        refill.failExpecting("a table such as { range = [0, 100] }");
    }
    refill.allowKeys({"fill", "range", "fields", "allow"});
}

bool resizesRefilledBuffer(const Node& variant, const std::vector<Node>& point,
                           const std::map<std::string, std::string>& settings) {
    const Node* arguments = variant.find("args");
    if (arguments == nullptr || std::ranges::none_of(arguments->entries(), hasRefill)) {
        return false;
    }
    const Scope own(variant.find("params"), point, {});
    const Scope changed(variant.find("params"), point, settings);
    return std::ranges::any_of(arguments->entries(), [&](const Node& argument) {
        const Node* shape = hasRefill(argument) ? argument.find("shape") : nullptr;
        return shape != nullptr && own.sizes(*shape) != changed.sizes(*shape);
    });
}

void allowRefilledFaults(Node& variant, const std::string& buffer) {
    const Node* arguments = variant.find("args");
    const Node* argument = arguments == nullptr ? nullptr : arguments->find(buffer);
    if (argument != nullptr && hasRefill(*argument)) {
        Node refilled{.children = {*argument->find("refill")}};
        addAllowed(variant, refillBuffer(refilled));
    }
}

void refillBuffers(Node& variant) {
    Node* arguments = variant.find("args");
    if (arguments == nullptr || std::ranges::none_of(arguments->entries(), hasRefill)) {
        return;
    }
    std::vector<Node> allowed;
    for (Node& argument : arguments->children) {
        if (hasRefill(argument)) {
            std::ranges::move(refillBuffer(argument), std::back_inserter(allowed));
        }
        dropExpected(argument);
    }
    addAllowed(variant, allowed);
}

}  // namespace clcheck
