#include "cases/read/read_contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cases/read/expression.hpp"

namespace clcheck {
namespace {

/// Rows or vectors in brackets of their own mean the same as a flat list.
void appendNumbers(const Node& node, const Scope& scope, std::vector<Number>& numbers) {
    if (!node.isList()) {
        numbers.push_back(scope.number(node));
        return;
    }
    for (const auto& item : node.children) {
        appendNumbers(item, scope, numbers);
    }
}

void appendFields(const Node& table, const std::string& prefix, const Scope& scope, Record& record) {
    for (const auto& entry : table.entries()) {
        if (entry.isTable()) {
            appendFields(entry, prefix + entry.key + ".", scope, record);
        } else {
            appendNumbers(entry, scope, record[prefix + entry.key]);
        }
    }
}

void readStructuredFill(const Node& fill, Pattern& pattern) {
    fill.allowKeys({"indices_of", "offsets_into", "sorted", "edges"});
    for (const Node& entry : fill.entries()) {
        if (entry.key == "sorted") {
            pattern.isSorted = entry.asBoolean();
        } else if (entry.key == "edges") {
            pattern.fill = entry.asBoolean() ? Fill::Edges : Fill::Random;
        } else if (pattern.positions != Positions::None) {
            fill.fail("contents are either 'indices_of' a buffer or 'offsets_into' one; here are both");
        } else {
            pattern.positions = entry.key == "indices_of" ? Positions::Indices : Positions::Offsets;
            pattern.target = entry.asText();
        }
    }
}

void readFill(const Node& fill, const Scope& scope, Pattern& pattern) {
    // In the order of Fill, but for the last.
    const std::vector<std::string> names{"random", "iota", "edges", "picture", "sorted"};
    const auto params = scope.paramNames();
    if (fill.isTable()) {
        readStructuredFill(fill, pattern);
    } else if (fill.isText() && isIdentifier(fill.text) && std::count(params.begin(), params.end(), fill.text) == 0) {
        pattern.isSorted = fill.text == names.back();
        pattern.fill = pattern.isSorted ? Fill::Random : static_cast<Fill>(fill.asChoice(names));
    } else {
        pattern.fill = Fill::Constant;
        pattern.constant = scope.number(fill);
    }
}

Pattern readPattern(const Node& table, const Scope& scope) {
    Pattern pattern;
    if (const Node* fill = table.find("fill")) {
        readFill(*fill, scope, pattern);
    }
    if (const Node* range = table.find("range")) {
        if (!range->isList() || range->children.size() != 2) {
            range->fail("expected [low, high]");
        }
        if (pattern.positions == Positions::Offsets) {
            range->fail(fmt::format("offsets go from 0 to the size of '{}', so they take no range", pattern.target));
        }
        const auto [low, high] =
            pattern.range.emplace(NumberRange{scope.number(range->children[0]), scope.number(range->children[1])});
        if (!std::isfinite(low) || !std::isfinite(high) || low > high) {
            range->fail(
                fmt::format("[{}, {}] is not a finite range from low to high", formatNumber(low), formatNumber(high)));
        }
    }
    return pattern;
}

}  // namespace

Contents readLiteral(const Node& node, const Scope& scope) {
    if (node.isList() && node.children.empty()) {
        node.fail("the list is empty");
    }
    if (node.isTable() || (node.isList() && node.children.front().isTable())) {
        std::vector<Record> records;
        for (const Node* item : node.items()) {
            appendFields(*item, "", scope, records.emplace_back());
        }
        return {node.place, std::move(records)};
    }
    std::vector<Number> numbers;
    appendNumbers(node, scope, numbers);
    return {node.place, std::move(numbers)};
}

Contents readBytes(const Node& node) {
    std::string digits = node.asText();
    std::erase_if(digits, [](char letter) { return letter == ' ' || letter == '\n' || letter == '\r'; });
    if (digits.empty() || digits.size() % 2 != 0 ||
        digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
        node.fail("expected two hexadecimal digits for each byte");
    }
    std::vector<std::byte> bytes;
    for (std::size_t index = 0; index < digits.size(); index += 2) {
        unsigned value = 0;
        std::from_chars(&digits[index], &digits[index + 2], value, 16);
        bytes.push_back(static_cast<std::byte>(value));
    }
    return {node.place, std::move(bytes)};
}

std::optional<Contents> readInitialContents(const Node& buffer, const ReadingContext& context) {
    const Node* values = buffer.find("values");
    const Node* file = buffer.find("file");
    const Node* fields = buffer.find("fields");
    const bool isGenerated = buffer.find("fill") != nullptr || buffer.find("range") != nullptr || fields != nullptr;
    if ((values != nullptr && file != nullptr) || (isGenerated && (values != nullptr || file != nullptr))) {
        buffer.fail("contents come from one of 'values', 'file', or 'fill' with 'range'; here are two of them");
    }
    if (values != nullptr) {
        return readLiteral(*values, context.scope);
    }
    if (file != nullptr) {
        return Contents{file->place, DataFile{context.existingFile(*file)}};
    }
    if (!isGenerated) {
        return std::nullopt;
    }
    Generated generated{readPattern(buffer, context.scope)};
    if (fields != nullptr) {
        for (const auto& field : fields->entries()) {
            field.allowKeys({"fill", "range"});
            generated.fields[field.key] = readPattern(field, context.scope);
        }
    }
    return Contents{buffer.place, generated};
}

Contents readExpectedContents(const Node& node, const ReadingContext& context) {
    if (node.isList() || node.isTable()) {
        return readLiteral(node, context.scope);
    }
    // No expression holds a dot.
    std::error_code ignored;
    if (node.isText() && (node.text.find('.') != std::string::npos ||
                          std::filesystem::is_regular_file(context.directory / node.text, ignored))) {
        return {node.place, DataFile{context.existingFile(node)}};
    }
    return {node.place, Generated{{.fill = Fill::Constant, .constant = context.scope.number(node)}}};
}

}  // namespace clcheck
