#include "cases/read/read_variant.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/data/input_file.hpp"
#include "cases/read/read_launches.hpp"
#include "core/data/limits.hpp"

namespace clcheck {
namespace {

Selector readSelector(const Node& node) {
    if (node.asText().find('/') == std::string::npos) {
        return static_cast<Kind>(node.asChoice({kindNames.begin(), kindNames.end()}));
    }
    const auto selector = parseSelector(node.asText());
    if (!selector) {
        node.fail(whyNoSelector(node.asText()));
    }
    return *selector;
}

Expectation readExpectation(const Node& node, const Scope& scope) {
    if (!node.isTable()) {
        return {readSelector(node)};
    }
    node.allowKeys({"kind", "line"});
    const Node* kind = node.find("kind");
    if (kind == nullptr) {
        node.fail("'kind' is missing");
    }
    const Node* line = node.find("line");
    const std::size_t number = line == nullptr ? 0 : scope.size(*line);
    if (number > limits::textFileBytes) {
        line->fail("no source file has that many lines");
    }
    return {readSelector(*kind), static_cast<unsigned>(number)};
}

std::vector<std::string> namesOfBuffers(const Node* arguments) {
    std::vector<std::string> names;
    if (arguments == nullptr) {
        return names;
    }
    for (const auto& entry : arguments->entries()) {
        const auto has = [&](const char* key) { return entry.find(key) != nullptr; };
        const auto markers = {"value", "bytes", "local", "sampler", "null", "buffer"};
        if (entry.isTable() && std::none_of(markers.begin(), markers.end(), has)) {
            names.push_back(entry.key);
        }
    }
    return names;
}

double readTimeout(const Node& node, const Scope& scope) {
    constexpr double year = 365 * 24 * 3600;
    const auto seconds = static_cast<double>(scope.number(node));
    if (!(seconds > 0)) {
        node.fail("expected a positive number of seconds");
    }
    return std::min(seconds, year);
}

}  // namespace

std::vector<std::string> variantKeys() {
    return {"title",  "source",   "kernel",      "options", "reference",      "global", "local",
            "offset", "seed",     "timeout",     "expect",  "allow",          "params", "args",
            "matrix", "launches", "constraints", "guessed", "guessed_blindly"};
}

bool namesKernel(const Node& reference) {
    if (reference.isTable()) {
        return true;
    }
    const std::string extension = extensionOf(reference.asText());
    return extension == ".cl" || extension == ".ocl" || extension == ".opencl";
}

Variant readVariant(const Node& table, const Scope& scope, const std::filesystem::path& directory) {
    const ReadingContext context{scope, directory, namesOfBuffers(table.find("args"))};
    Variant variant{.directory = directory, .params = scope.params()};
    // First, since other keys may make no sense where these do not hold.
    if (const Node* constraints = table.find("constraints")) {
        variant.constraints = scope.requireConstraints(*constraints);
    }
    readLaunches(table, context, variant);
    variant.arguments = readArguments(table.find("args"), context);
    for (const auto& entry : table.entries()) {
        if (entry.key == "title") {
            variant.title = entry.asText();
        } else if (entry.key == "reference" && !namesKernel(entry)) {
            variant.reference = context.existingFile(entry);
        } else if (entry.key == "seed") {
            entry.place.blame(entry.key, [&] {
                storeNumber(scope.number(entry), Scalar::ULong, reinterpret_cast<std::byte*>(&variant.seed));
            });
        } else if (entry.key == "timeout") {
            variant.timeoutSeconds = readTimeout(entry, scope);
        } else if (entry.key == "expect") {
            for (const Node* item : entry.items()) {
                variant.expectations.push_back(readExpectation(*item, scope));
            }
        } else if (entry.key == "guessed" || entry.key == "guessed_blindly") {
            for (const Node* item : entry.items()) {
                variant.guesses[item->asText()] = entry.key == "guessed" ? Guess::FromKernel : Guess::Blind;
            }
        } else if (entry.key == "allow") {
            for (const Node* item : entry.items()) {
                variant.allowed.push_back(readSelector(*item));
            }
        }
    }
    return variant;
}

}  // namespace clcheck
