#include "case/read_variant.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "case/limits.hpp"
#include "case/read_arguments.hpp"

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

/// The keys of one launch, with the top level behind them.
struct LaunchKeys {
    const Node& own;
    const Node& top;

    [[nodiscard]] const Node* find(std::string_view key) const {
        const Node* found = own.find(key) != nullptr ? own.find(key) : top.find(key);
        return found != nullptr && found->isFalse() ? nullptr : found;
    }

    [[nodiscard]] const Node& require(std::string_view key, std::string_view example) const {
        const Node* found = find(key);
        if (found != nullptr) {
            return *found;
        }
        own.place.fail(fmt::format("'{}' is missing; add a line such as {} = {}", key, key, example));
    }
};

void readLaunchSizes(const LaunchKeys& keys, const Scope& scope, LaunchSpec& launch) {
    const Node& global = keys.require("global", "[1024]");
    launch.global = scope.sizes(global);
    if (launch.global.empty() || launch.global.size() > 3) {
        global.fail(fmt::format("a launch has 1 to 3 dimensions, not {}", launch.global.size()));
    }
    std::uint64_t workItems = 1;
    for (const std::size_t size : launch.global) {
        if (__builtin_mul_overflow(workItems, size, &workItems) || workItems > limits::workItems) {
            global.fail(fmt::format("{} is more than the limit of 2^40 work-items", formatShape(launch.global)));
        }
    }
    const auto sizesLikeGlobal = [&](std::string_view key, std::int64_t least) {
        const Node* node = keys.find(key);
        Shape sizes = node == nullptr ? Shape{} : scope.sizes(*node, least);
        if (!sizes.empty() && sizes.size() != launch.global.size()) {
            node->fail(fmt::format("{} must have as many sizes as global, which is {}", formatShape(sizes),
                                   formatShape(launch.global)));
        }
        return sizes;
    };
    launch.local = sizesLikeGlobal("local", 1);
    launch.offset = sizesLikeGlobal("offset", 0);
}

LaunchSpec readLaunch(const LaunchKeys& keys, const ReadingContext& context) {
    const Node& source = keys.require("source", R"("kernel.cl")");
    const Node* arguments = keys.find("args");
    LaunchSpec launch{.place = source.place, .argumentsPlace = (arguments != nullptr ? *arguments : keys.own).place};
    for (const Node* file : source.items()) {
        static_cast<void>(context.existingFile(*file));
        launch.sources.push_back(context.scope.text(*file));
    }
    if (launch.sources.empty()) {
        source.fail("the list is empty");
    }
    if (const Node* kernel = keys.find("kernel")) {
        launch.kernel = context.scope.text(*kernel);
        launch.place = kernel->place;
    }
    if (const Node* options = keys.find("options")) {
        launch.options = context.scope.text(*options);
    }
    readLaunchSizes(keys, context.scope, launch);
    return launch;
}

std::vector<LaunchSpec> readLaunches(const Node& top, const ReadingContext& context) {
    const Node* list = top.find("launches");
    if (list == nullptr) {
        return {readLaunch({top, top}, context)};
    }
    if (!list->isList() || list->children.empty() || list->children.size() > limits::entries) {
        list->fail(fmt::format("expected 1 to {} tables, each headed [[launches]]", limits::entries));
    }
    std::vector<LaunchSpec> launches;
    for (const auto& table : list->children) {
        table.allowKeys({"source", "kernel", "options", "global", "local", "offset", "args"});
        auto& launch = launches.emplace_back(readLaunch({table, top}, context));
        launch.arguments = readArguments(table.find("args"), context);
        for (const auto& argument : launch.arguments) {
            if (std::holds_alternative<BufferSpec>(argument.form)) {
                argument.place.fail(fmt::format(
                    R"({0}: a buffer is declared under [args] and named here: {0} = "NAME")", argument.name));
            }
        }
    }
    return launches;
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
    return {"title", "source",  "kernel", "options", "reference", "global", "local",  "offset",
            "seed",  "timeout", "expect", "allow",   "params",    "args",   "matrix", "launches"};
}

Variant readVariant(const Node& table, const Scope& scope, const std::filesystem::path& directory) {
    const ReadingContext context{scope, directory, namesOfBuffers(table.find("args"))};
    Variant variant{.directory = directory, .params = scope.params()};
    variant.launches = readLaunches(table, context);
    variant.arguments = readArguments(table.find("args"), context);
    for (const auto& entry : table.entries()) {
        if (entry.key == "title") {
            variant.title = entry.asText();
        } else if (entry.key == "reference") {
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
        } else if (entry.key == "allow") {
            for (const Node* item : entry.items()) {
                variant.allowed.push_back(readSelector(*item));
            }
        }
    }
    return variant;
}

}  // namespace clcheck
