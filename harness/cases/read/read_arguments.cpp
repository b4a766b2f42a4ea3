#include "cases/read/read_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/data/input_file.hpp"
#include "cases/read/expression.hpp"
#include "cases/read/image_format.hpp"
#include "cases/read/read_contents.hpp"
#include "cases/read/refill.hpp"
#include "core/support/nearest_name.hpp"

namespace clcheck {
namespace {

using ArgumentForm = decltype(ArgumentSpec::form);

std::optional<ElementType> readElementType(const Node& table, const Scope& scope) {
    const Node* node = table.find("type");
    if (node == nullptr) {
        return std::nullopt;
    }
    const std::string name = scope.text(*node);
    if (const auto type = parseElementType(name)) {
        return type;
    }
    node->fail(fmt::format("'{}' is not an OpenCL scalar or vector type; {}", name,
                           suggestName(name, {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                                              "half", "float", "double"})));
}

Tolerance readTolerance(const Node& table, const Scope& scope) {
    if (!table.isTable()) {
        table.failExpecting("a table such as { abs = 1e-6 }, { rel = 1e-5 } or { ulp = 4 }");
    }
    table.allowKeys({"abs", "rel", "ulp", "add"});
    Tolerance tolerance;
    for (const auto& limit : table.entries()) {
        if (limit.key == "add") {
            tolerance.addsLimits = limit.asBoolean();
            continue;
        }
        if (limit.key == "ulp") {
            tolerance.ulp = scope.size(limit, 0);
            continue;
        }
        const auto value = static_cast<double>(scope.number(limit));
        if (!(value >= 0)) {
            limit.fail("a tolerance is a number of at least 0");
        }
        (limit.key == "abs" ? tolerance.absolute : tolerance.relative) = value;
    }
    return tolerance;
}

std::filesystem::path readSavePath(const Node& node, const ReadingContext& context) {
    auto path = context.directory / context.scope.text(node);
    if (const std::string format = extensionOf(path); format != ".npy" && format != ".png" && format != ".raw") {
        node.fail("the file's name must end in .npy, .png or .raw");
    }
    return path;
}

BufferSpec readBuffer(const Node& table, const ReadingContext& context) {
    BufferSpec buffer{.type = readElementType(table, context.scope), .contents = readInitialContents(table, context)};
    for (const auto& entry : table.entries()) {
        if (entry.key == "shape") {
            buffer.shape = context.scope.sizes(entry);
            entry.place.blame(table.key, [&] { volumeOf(buffer.shape, buffer.type.value_or(ElementType{}).size()); });
        } else if (entry.key == "pitch") {
            buffer.pitch = context.scope.size(entry);
        } else if (entry.key == "role") {
            buffer.role = static_cast<Role>(entry.asChoice({"in", "out", "inout", "scratch"}));
        } else if (entry.key == "expected") {
            buffer.expected = readExpectedContents(entry, context);
        } else if (entry.key == "tolerance") {
            buffer.tolerance = readTolerance(entry, context.scope);
        } else if (entry.key == "written") {
            buffer.isUnwritten = entry.isFalse();
            buffer.written = buffer.isUnwritten ? "" : context.existingFile(entry);
        } else if (entry.key == "put") {
            buffer.patch = readPatch(entry, context.scope);
        } else if (entry.key == "shaped_like") {
            buffer.shapedLike = readExpectedContents(entry, context);
        } else if (entry.key == "refill" && entry.isFalse()) {
            buffer.keepsContents = true;
        } else if (entry.key == "refill") {
            requireRefillKeys(entry);
            buffer.hasRefill = true;
        } else if (entry.key == "save") {
            buffer.save = readSavePath(entry, context);
        } else if (entry.key == "channel_order") {
            buffer.channelOrder = readChannelOrder(entry);
        } else if (entry.key == "channel_type") {
            buffer.channelType = readChannelType(entry);
        }
    }
    if (buffer.hasRefill && buffer.shape.empty()) {
        table.fail("with 'refill' it needs a 'shape'");
    }
    if (buffer.expected && (buffer.role == Role::In || buffer.role == Role::Scratch)) {
        table.fail(R"(it has 'expected' but would not be compared; give it role = "out" or "inout")");
    }
    return buffer;
}

AliasSpec readAlias(const Node& table, const ReadingContext& context) {
    const Node& target = *table.find("buffer");
    AliasSpec alias{context.bufferNames[target.asChoice(context.bufferNames)]};
    if (const Node* offset = table.find("offset")) {
        alias.offset = context.scope.size(*offset, 0);
    }
    if (const Node* size = table.find("size")) {
        alias.size = context.scope.size(*size);
    }
    return alias;
}

/// Refuses keys that do not go with `marker`, the key that tells what sort of argument a table is.
const Node* formMarker(const Node& table, const std::string& marker, const std::vector<std::string>& provenance = {}) {
    const Node* found = table.find(marker);
    for (const auto& entry : table.entries()) {
        if (found != nullptr && entry.key != marker &&
            std::count(provenance.begin(), provenance.end(), entry.key) == 0) {
            entry.place.fail(fmt::format("{}: '{}' does not go with '{}'", table.key, entry.key, marker));
        }
    }
    return found;
}

ArgumentForm readArgumentTable(const Node& table, const ReadingContext& context) {
    table.allowKeys({"type",         "shape",   "pitch",   "role",     "fill",       "range",  "fields",
                     "values",       "file",    "written", "expected", "tolerance",  "save",   "channel_order",
                     "channel_type", "value",   "bytes",   "local",    "null",       "buffer", "offset",
                     "size",         "sampler", "refill",  "put",      "shaped_like"});
    if (const Node* value = formMarker(table, "value", {"type"})) {
        return ValueSpec{readElementType(table, context.scope), readLiteral(*value, context.scope)};
    }
    if (const Node* bytes = formMarker(table, "bytes", {"type"})) {
        return ValueSpec{readElementType(table, context.scope), readBytes(*bytes)};
    }
    if (const Node* local = formMarker(table, "local")) {
        return LocalSpec{context.scope.size(*local)};
    }
    if (const Node* sampler = formMarker(table, "sampler")) {
        return readSampler(*sampler);
    }
    if (const Node* null = formMarker(table, "null"); null != nullptr && null->asBoolean()) {
        return NullSpec{};
    }
    if (formMarker(table, "buffer", {"offset", "size"}) != nullptr) {
        return readAlias(table, context);
    }
    if (table.find("offset") != nullptr || table.find("size") != nullptr) {
        table.fail("'offset' and 'size' pick a part of another entry's 'buffer'; a buffer's own size is its 'shape'");
    }
    return readBuffer(table, context);
}

ArgumentForm readArgument(const Node& entry, const ReadingContext& context) {
    if (entry.isTable()) {
        return readArgumentTable(entry, context);
    }
    auto names = context.scope.paramNames();
    if (entry.isText() && isIdentifier(entry.text) && std::count(names.begin(), names.end(), entry.text) == 0) {
        if (std::count(context.bufferNames.begin(), context.bufferNames.end(), entry.text) != 0) {
            return AliasSpec{entry.text};
        }
        names.insert(names.end(), context.bufferNames.begin(), context.bufferNames.end());
        entry.fail(fmt::format("there is no param or buffer '{}'; {}", entry.text, suggestName(entry.text, names)));
    }
    return ValueSpec{std::nullopt, readLiteral(entry, context.scope)};
}

}  // namespace

std::filesystem::path ReadingContext::existingFile(const Node& node) const {
    const std::string name = scope.text(node);
    auto path = directory / name;
    std::error_code failure;
    if (std::filesystem::is_regular_file(path, failure)) {
        return path;
    }
    if (std::filesystem::exists(path, failure)) {
        node.fail(fmt::format("'{}' is not a regular file", name));
    }
    std::vector<std::string> neighbours;
    for (const auto& neighbour : std::filesystem::directory_iterator(path.parent_path(), failure)) {
        if (extensionOf(neighbour) == extensionOf(path)) {
            neighbours.push_back(neighbour.path().filename());
        }
    }
    std::sort(neighbours.begin(), neighbours.end());
    const std::string hint = suggestName(path.filename().string(), neighbours);
    node.fail(fmt::format("there is no file '{}'; {}", name,
                          hint.ends_with('?') ? hint : "paths are relative to the case file"));
}

std::vector<ArgumentSpec> readArguments(const Node* table, const ReadingContext& context) {
    std::vector<ArgumentSpec> arguments;
    if (table != nullptr) {
        for (const auto& entry : table->entries()) {
            arguments.push_back({entry.key, entry.place, readArgument(entry, context)});
        }
    }
    return arguments;
}

}  // namespace clcheck
