#include "cases/read/params.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <set>

#include "cases/read/expression.hpp"
#include "cases/read/node.hpp"
#include "core/data/limits.hpp"
#include "core/support/listing.hpp"
#include "core/support/nearest_name.hpp"

namespace clcheck {
namespace {

[[noreturn]] void failOnUnknownParam(const std::string& name, const std::vector<std::string>& known) {
    throw Error(fmt::format("there is no param '{}'; {}", name,
                            known.empty() ? "add it under [params]" : suggestName(name, known)));
}

std::int64_t evaluateInteger(const Node& node, const NameLookup& lookUp) {
    if (node.isText()) {
        return node.place.blame(node.key, [&] { return evaluateExpression(node.text, lookUp); });
    }
    if (node.type == Node::Type::Float && std::fabs(node.real) < 0x1p63 && node.real == std::floor(node.real)) {
        return static_cast<std::int64_t>(node.real);
    }
    if (node.type != Node::Type::Integer) {
        node.failExpecting("an integer, or an expression in quotes");
    }
    return node.integer;
}

/// Works params out on demand, so that they may use each other in any order.
struct ParamResolver {
    std::map<std::string, std::int64_t>& values;
    std::map<std::string, Node> definitions;
    std::set<std::string> open;
    std::set<std::string> derived;

    std::int64_t valueOf(const std::string& name) {
        if (const auto known = values.find(name); known != values.end()) {
            return known->second;
        }
        const auto found = definitions.find(name);
        if (found == definitions.end()) {
            std::vector<std::string> names;
            names.reserve(definitions.size());
            for (const auto& definition : definitions) {
                names.push_back(definition.first);
            }
            failOnUnknownParam(name, names);
        }
        if (!open.insert(name).second) {
            found->second.fail("the param is defined in terms of itself");
        }
        if (open.size() > limits::nesting) {
            found->second.fail(fmt::format("params are nested deeper than the limit of {}", limits::nesting));
        }
        const std::int64_t value = evaluateInteger(found->second, [&](const std::string& used) {
            derived.insert(name);
            return valueOf(used);
        });
        open.erase(name);
        return values[name] = value;
    }
};

Node paramDefinition(const Node& entry, const std::map<std::string, std::string>& settings) {
    if (!isIdentifier(entry.key)) {
        entry.fail("a param's name is made of letters, digits and '_'");
    }
    Node definition = entry;
    if (entry.isTable()) {
        entry.allowKeys({"value", "range", "multiple_of", "power_of_two", "choices"});
        const Node* value = entry.find("value");
        if (value == nullptr) {
            entry.fail("'value' is missing");
        }
        definition = *value;
        definition.key = entry.key;
    }
    if (const auto setting = settings.find(entry.key); setting != settings.end()) {
        definition = Node::ofText("--set " + entry.key, setting->second);
        definition.place = entry.place;
    }
    return definition;
}

}  // namespace

std::string LegalValues::objectionTo(std::int64_t value) const {
    if (low && (value < *low || value > *high)) {
        return fmt::format("outside the range {} to {}", *low, *high);
    }
    if (value % multipleOf != 0) {
        return fmt::format("not a multiple of {}", multipleOf);
    }
    if (powerOfTwo && (value < 1 || !std::has_single_bit(static_cast<std::uint64_t>(value)))) {
        return "not a power of two";
    }
    if (!choices.empty() && std::find(choices.begin(), choices.end(), value) == choices.end()) {
        return "not among the choices";
    }
    return "";
}

Scope::Scope(const Node* params, const std::vector<Node>& point, const std::map<std::string, std::string>& settings) {
    const Node none;
    const auto& entries = (params == nullptr ? none : *params).entries();
    ParamResolver resolver{values_};
    for (const auto& entry : entries) {
        resolver.definitions[entry.key] = paramDefinition(entry, settings);
    }
    for (const auto& coordinate : point) {
        if (resolver.definitions.contains(coordinate.key)) {
            coordinate.fail("the name is both a param and a key of the matrix");
        }
        if (coordinate.isText()) {
            texts_[coordinate.key] = coordinate.text;
        } else {
            values_[coordinate.key] = coordinate.integer;
            params_.push_back({.name = coordinate.key, .value = coordinate.integer, .isFree = false});
        }
    }
    for (const auto& entry : entries) {
        resolver.valueOf(entry.key);
    }
    for (const auto& entry : entries) {
        const bool isFree = !resolver.derived.contains(entry.key);
        const Param param{entry.key, values_.at(entry.key), entry.isTable() ? legalValues(entry) : LegalValues{},
                          isFree, isFree ? "" : resolver.definitions.at(entry.key).text};
        if (const std::string objection = param.legal.objectionTo(param.value); !objection.empty()) {
            entry.fail(fmt::format("{} is {}", param.value, objection));
        }
        params_.push_back(param);
    }
}

LegalValues Scope::legalValues(const Node& table) const {
    LegalValues legal;
    if (const Node* range = table.find("range")) {
        if (!range->isList() || range->children.size() != 2) {
            range->fail("expected [low, high]");
        }
        legal.low = integer(range->children[0]);
        legal.high = integer(range->children[1]);
    }
    if (const Node* multiple = table.find("multiple_of")) {
        legal.multipleOf = static_cast<std::int64_t>(size(*multiple));
    }
    if (const Node* power = table.find("power_of_two")) {
        legal.powerOfTwo = power->asBoolean();
    }
    if (const Node* choices = table.find("choices")) {
        for (const Node* choice : choices->items()) {
            legal.choices.push_back(integer(*choice));
        }
    }
    return legal;
}

std::vector<std::string> Scope::paramNames() const {
    std::vector<std::string> names;
    names.reserve(values_.size());
    for (const auto& value : values_) {
        names.push_back(value.first);
    }
    return names;
}

Scope Scope::with(const std::string& name, std::int64_t value) const {
    Scope wider = *this;
    wider.values_[name] = value;
    return wider;
}

std::int64_t Scope::valueOf(const std::string& name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) {
        failOnUnknownParam(name, paramNames());
    }
    return found->second;
}

std::int64_t Scope::integer(const Node& node) const {
    return evaluateInteger(node, [this](const std::string& name) { return valueOf(name); });
}

Number Scope::number(const Node& node) const {
    if (node.type == Node::Type::Float) {
        return node.real;
    }
    if (!node.isText() && node.type != Node::Type::Integer) {
        node.failExpecting("a number, or an expression in quotes");
    }
    // The upper half of ulong is beyond both TOML and expressions.
    const std::string_view digits = node.text;
    const bool isHexadecimal = digits.starts_with("0x");
    std::uint64_t large = 0;
    const auto [end, failure] =
        std::from_chars(digits.begin() + (isHexadecimal ? 2 : 0), digits.end(), large, isHexadecimal ? 16 : 10);
    return failure == std::errc{} && end == digits.end() ? static_cast<Number>(large)
                                                         : static_cast<Number>(integer(node));
}

std::size_t Scope::size(const Node& node, std::int64_t least) const {
    const std::int64_t value = integer(node);
    if (value < least) {
        node.fail(fmt::format("must be at least {}, but {}is {}", least, node.isText() ? '"' + node.text + "\" " : "",
                              value));
    }
    return value;
}

Shape Scope::sizes(const Node& node, std::int64_t least) const {
    Shape shape;
    for (const Node* item : node.items()) {
        shape.push_back(size(*item, least));
    }
    if (shape.size() > limits::dimensions) {
        node.fail(fmt::format("{} dimensions are more than the limit of {}", shape.size(), limits::dimensions));
    }
    return shape;
}

std::vector<std::string> Scope::requireConstraints(const Node& list) const {
    std::vector<std::string> conditions;
    for (const Node* item : list.items()) {
        if (!item->isText()) {
            item->failExpecting(R"(a condition in quotes, such as "k <= n")");
        }
        std::vector<std::string> used;
        const auto lookUp = [&](const std::string& name) {
            used.push_back(fmt::format("{} = {}", name, valueOf(name)));
            return valueOf(name);
        };
        if (evaluateInteger(*item, lookUp) == 0) {
            item->fail(fmt::format(R"("{}" does not hold{}{})", item->text, used.empty() ? "" : " for ",
                                   listInWords(used, used.size())));
        }
        conditions.push_back(item->text);
    }
    return conditions;
}

std::string Scope::text(const Node& node) const {
    std::string_view rest = node.asText();
    std::string result;
    for (std::size_t start = 0; (start = rest.find("${")) != std::string_view::npos;) {
        const std::size_t end = rest.find('}', start);
        if (end == std::string_view::npos) {
            node.fail("'${' has no closing '}'");
        }
        Node inside = Node::ofText(node.key, std::string(rest.substr(start + 2, end - start - 2)));
        inside.place = node.place;
        result += rest.substr(0, start);
        result += texts_.contains(inside.text) ? texts_.at(inside.text) : std::to_string(integer(inside));
        rest.remove_prefix(end + 1);
        if (result.size() > limits::textFileBytes) {
            node.fail("the text grows past the limit for a case file");
        }
    }
    return result += rest;
}

}  // namespace clcheck
