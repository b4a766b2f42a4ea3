#include "cases/read/contents_patch.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <sstream>

#include "cases/read/node.hpp"
#include "cases/read/params.hpp"
#include "core/support/text.hpp"

namespace clcheck {
namespace {

std::optional<std::size_t> patchIndex(std::string_view text) {
    std::size_t index = 0;
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), index);
    return failure == std::errc{} && end == text.end() && index < SIZE_MAX / 2 ? std::optional(index) : std::nullopt;
}

/// By the index of their first.
std::map<std::size_t, std::vector<Number>> runsOf(const ContentsPatch& patch) {
    std::map<std::size_t, std::vector<Number>> runs;
    std::size_t first = 0;
    for (const auto& [index, number] : patch) {
        first = !runs.empty() && index == first + runs[first].size() ? first : index;
        runs[first].push_back(number);
    }
    return runs;
}

bool isSpeltAsInteger(Number number) {
    return number == std::floor(number) && number >= -0x1p63L && number < 0x1p64L &&
           (number != 0 || !std::signbit(number));
}

std::string patchNumber(Number number) {
    return isSpeltAsInteger(number) ? fmt::format("{:.0f}", number) : fmt::format("{}", static_cast<double>(number));
}

}  // namespace

std::size_t offsetOfNumber(std::size_t index, const ElementLayout& element) {
    return index / element.slots.size() * element.size + element.slots[index % element.slots.size()].offset;
}

void applyPatch(const ContentsPatch& patch, const ElementLayout& element, std::vector<std::byte>& bytes) {
    const std::size_t count = bytes.size() / element.size * element.slots.size();
    for (const auto& [index, number] : patch) {
        if (index >= count) {
            throw Error(fmt::format("'put' sets number {}, but the contents have {}", grouped(index),
                                    counted(count, "number")));
        }
        storeNumber(number, element.slots[index % element.slots.size()].scalar, &bytes[offsetOfNumber(index, element)]);
    }
}

std::vector<std::string> patchOptions(const std::string& buffer, const ContentsPatch& patch) {
    std::vector<std::string> options;
    for (const auto& [first, numbers] : runsOf(patch)) {
        std::string& option = options.emplace_back(fmt::format("{}[{}]=", buffer, first));
        for (const Number number : numbers) {
            option += (option.back() == '=' ? "" : ",") + patchNumber(number);
        }
    }
    return options;
}

void parsePatchOption(const std::string& text, std::map<std::string, ContentsPatch>& patches) {
    const std::size_t close = text.rfind("]=");
    const std::size_t open = text.rfind('[', close);
    auto index = close == std::string::npos || open == std::string::npos || open == 0 || close + 2 == text.size()
                     ? std::nullopt
                     : patchIndex(std::string_view(text).substr(open + 1, close - open - 1));
    if (!index) {
        throw Error(fmt::format("'{}' is not of the form BUFFER[INDEX]=NUMBER,...", text));
    }
    std::istringstream parts(text.substr(close + 2));
    for (std::string part; std::getline(parts, part, ',');) {
        char* end = nullptr;
        const Number number = std::strtold(part.c_str(), &end);
        if (part.empty() || *end != '\0') {
            throw Error(fmt::format("'{}' is not a number", part));
        }
        // A case reads a fraction as a double.
        patches[text.substr(0, open)][(*index)++] =
            isSpeltAsInteger(number) && part.find_first_of(".e") == std::string::npos
                ? number
                : std::strtod(part.c_str(), nullptr);
    }
}

ContentsPatch readPatch(const Node& table, const Scope& scope) {
    if (!table.isTable()) {
        table.failExpecting("a table such as { 3 = [82, 76] }");
    }
    ContentsPatch patch;
    for (const Node& run : table.entries()) {
        auto index = patchIndex(run.key);
        if (!index) {
            run.fail("a key of 'put' is the index of a number");
        }
        for (const Node* item : run.items()) {
            patch[(*index)++] = scope.number(*item);
        }
    }
    return patch;
}

Node patchNode(const ContentsPatch& patch) {
    Node table{.key = "put"};
    for (const auto& [first, numbers] : runsOf(patch)) {
        Node& run = table.children.emplace_back(Node{.type = Node::Type::List, .key = std::to_string(first)});
        for (const Number number : numbers) {
            run.children.push_back(!isSpeltAsInteger(number)
                                       ? Node{.type = Node::Type::Float, .real = static_cast<double>(number)}
                                   : number < 0x1p63L ? Node::ofInteger(run.key, static_cast<std::int64_t>(number))
                                                      : Node::ofText(run.key, patchNumber(number)));
        }
    }
    return table;
}

}  // namespace clcheck
