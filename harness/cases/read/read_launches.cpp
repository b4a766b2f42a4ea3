#include "cases/read/read_launches.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/read/expression.hpp"
#include "core/data/limits.hpp"

namespace clcheck {
namespace {

/// The keys of one launch, with those of its groups and of the top level behind them.
struct LaunchKeys {
    const Node& own;
    const LaunchKeys* outer = nullptr;

    [[nodiscard]] const Node* find(std::string_view key) const {
        const Node* found = own.find(key) != nullptr || outer == nullptr ? own.find(key) : outer->find(key);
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
    launch.sources = readSources(source, context);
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

CopySpec readCopy(const Node& table, const ReadingContext& context) {
    if (!table.isTable() || table.find("from") == nullptr || table.find("to") == nullptr) {
        table.fail(R"(expected two entries of [args], as in { from = "next", to = "image" })");
    }
    table.allowKeys({"from", "to", "from_offset", "to_offset", "size"});
    const auto name = [&](const char* key) {
        return context.bufferNames[table.find(key)->asChoice(context.bufferNames)];
    };
    const auto number = [&](const char* key, std::int64_t least) {
        return table.find(key) == nullptr ? std::nullopt : std::optional(context.scope.size(*table.find(key), least));
    };
    return {.place = table.place,
            .from = {name("from"), number("from_offset", 0).value_or(0), number("size", 1)},
            .to = name("to"),
            .toOffset = number("to_offset", 0).value_or(0)};
}

class LaunchListReader {
public:
    void readList(const LaunchKeys& keys, const ReadingContext& context) {
        const Node& list = *keys.own.find("launches");
        if (!list.isList() || list.children.empty() || list.children.size() > 2 * limits::entries) {
            list.fail(fmt::format("expected 1 to {} tables, each headed [[launches]]", 2 * limits::entries));
        }
        for (const Node& table : list.children) {
            readEntry({table, &keys}, context);
        }
    }

    std::vector<LaunchSpec> launches;
    std::vector<CopySpec> copies;

private:
    void readEntry(const LaunchKeys& keys, const ReadingContext& context) {
        const Node& table = keys.own;
        table.allowKeys({"source", "kernel", "options", "global", "local", "offset", "args", "repeat", "counter",
                         "launches", "copy"});
        for (const Node& entry : table.entries()) {
            if (table.find("copy") != nullptr && entry.key != "copy" && entry.key != "repeat" &&
                entry.key != "counter") {
                entry.fail("this does not go with 'copy', which has a [[launches]] of its own");
            }
        }
        if (table.find("launches") != nullptr && table.find("args") != nullptr) {
            table.find("args")->fail("a group has none; give them to its launches");
        }
        const Node* repeat = table.find("repeat");
        const Node* counter = table.find("counter");
        const std::size_t rounds = repeat == nullptr ? 1 : context.scope.size(*repeat, 0);
        if (counter != nullptr) {
            requireNewName(*counter, context);
        }
        // Groups that run nothing take time too.
        visits_ += rounds + 1;
        if (rounds > limits::entries || visits_ > limits::entries * limits::nesting) {
            failTooMany(repeat != nullptr ? *repeat : table);
        }
        for (std::size_t round = 0; round < rounds; ++round) {
            if (counter == nullptr) {
                readRound(keys, context);
            } else {
                const Scope scope = context.scope.with(counter->text, static_cast<std::int64_t>(round));
                readRound(keys, {scope, context.directory, context.bufferNames});
            }
        }
    }

    void readRound(const LaunchKeys& keys, const ReadingContext& context) {
        if (keys.own.find("launches") != nullptr) {
            readList(keys, context);
            return;
        }
        const Node* copy = keys.own.find("copy");
        if ((copy != nullptr ? copies.size() : launches.size()) == limits::entries) {
            failTooMany(keys.own);
        }
        if (copy != nullptr) {
            copies.emplace_back(readCopy(*copy, context)).launchesBefore = launches.size();
            return;
        }
        LaunchSpec& launch = launches.emplace_back(readLaunch(keys, context));
        launch.arguments = readArguments(keys.own.find("args"), context);
        for (const auto& argument : launch.arguments) {
            if (std::holds_alternative<BufferSpec>(argument.form)) {
                argument.place.fail(fmt::format(
                    R"({0}: a buffer is declared under [args] and named here: {0} = "NAME")", argument.name));
            }
        }
    }

    static void requireNewName(const Node& counter, const ReadingContext& context) {
        const std::string& name = counter.asText();
        if (!isIdentifier(name)) {
            counter.fail(R"(expected a name, such as "step")");
        }
        if (std::ranges::count(context.scope.paramNames(), name) + std::ranges::count(context.bufferNames, name) != 0) {
            counter.fail(fmt::format("'{}' is already a param, a counter or a buffer", name));
        }
    }

    [[noreturn]] static void failTooMany(const Node& node) {
        node.fail(fmt::format("with their repeats the launches are more than the limit of {}", limits::entries));
    }

    std::size_t visits_ = 0;
};

}  // namespace

std::vector<std::string> readSources(const Node& source, const ReadingContext& context) {
    std::vector<std::string> sources;
    for (const Node* file : source.items()) {
        static_cast<void>(context.existingFile(*file));
        sources.push_back(context.scope.text(*file));
    }
    if (sources.empty()) {
        source.fail("the list is empty");
    }
    return sources;
}

void readLaunches(const Node& top, const ReadingContext& context, Variant& variant) {
    const Node* list = top.find("launches");
    if (list == nullptr) {
        variant.launches = {readLaunch({top}, context)};
        return;
    }
    LaunchListReader reader;
    reader.readList({top}, context);
    if (reader.launches.empty()) {
        list->fail(reader.copies.empty() ? "every one is repeated 0 times, so nothing would run"
                                         : "there are only copies, so no kernel would run");
    }
    variant.launches = std::move(reader.launches);
    variant.copies = std::move(reader.copies);
}

}  // namespace clcheck
