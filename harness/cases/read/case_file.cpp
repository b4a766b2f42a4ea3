#include "cases/read/case_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "cases/data/input_file.hpp"
#include "cases/read/expression.hpp"
#include "cases/read/read_variant.hpp"
#include "cases/read/refill.hpp"
#include "cases/read/toml_text.hpp"
#include "core/data/limits.hpp"

namespace clcheck {
namespace {

bool isMergedByName(const std::string& key) {
    return key == "params" || key == "args" || key == "matrix";
}

void checkTableSizes(const Node& table) {
    for (const auto& entry : table.entries()) {
        if ((isMergedByName(entry.key) || entry.key == "variants") && !entry.isFalse() &&
            entry.entries().size() > limits::entries) {
            entry.fail(fmt::format("it has more entries than the limit of {}", limits::entries));
        }
    }
}

/// In TOML a key belongs to the last heading above it, which is easily overlooked.
void refuseMisplacedKeys(const Node& table) {
    for (const char* heading : {"params", "args"}) {
        const Node* section = table.find(heading);
        for (std::size_t index = 0; section != nullptr && index < section->children.size(); ++index) {
            const Node& entry = section->children[index];
            const bool namesFile =
                (entry.key == "source" || entry.key == "reference") && entry.text.find('.') != std::string::npos;
            const bool listsKinds =
                (entry.key == "expect" || entry.key == "allow" || entry.key == "constraints") && entry.isList();
            // No parameter of a kernel can have these names.
            const bool isKeyword = (entry.key == "global" || entry.key == "local" || entry.key == "kernel") &&
                                   (section->key == "args" || entry.isList());
            if (namesFile || listsKinds || isKeyword) {
                entry.fail(fmt::format("this stands under [{}]; move it above that heading", heading));
            }
        }
    }
}

void overlay(Node& base, const Node& changes, bool isTopLevel) {
    for (const auto& entry : changes.entries()) {
        if (entry.isFalse()) {
            base.remove(entry.key);
        } else if (isTopLevel && isMergedByName(entry.key)) {
            Node* old = base.find(entry.key);
            overlay(old != nullptr ? *old : base.set({.key = entry.key, .place = entry.place}), entry, false);
        } else {
            base.set(entry);
        }
    }
}

std::vector<VariantId> expandMatrix(const std::string& name, const Node& matrix, const Overrides& overrides) {
    std::vector<VariantId> ids{{name, name}};
    if (matrix.children.size() > limits::nesting) {
        matrix.fail(fmt::format("it has more keys than the limit of {}", limits::nesting));
    }
    for (const auto& axis : matrix.entries()) {
        const auto values = valuesOfAxis(axis, overrides);
        if (ids.size() * values.size() > limits::entries) {
            matrix.fail(fmt::format("it has more combinations than the limit of {}", limits::entries));
        }
        std::vector<VariantId> longer;
        for (const auto& id : ids) {
            for (const auto& value : values) {
                auto& next = longer.emplace_back(id);
                next.name += "/" + coordinateText(value);
                next.point.push_back(value);
            }
        }
        ids = std::move(longer);
    }
    return ids;
}

/// Not by way of the table, since a search makes long patches.
void addPatches(Variant& variant, const Overrides& overrides) {
    for (ArgumentSpec& argument : variant.arguments) {
        auto* buffer = std::get_if<BufferSpec>(&argument.form);
        if (const auto given = overrides.patches.find(argument.name);
            buffer != nullptr && given != overrides.patches.end()) {
            for (const auto& [index, number] : given->second) {
                buffer->patch[index] = number;
            }
        }
    }
}

/// Those that decide what runs, with the values that params and the matrix have taken.
std::map<std::string, std::string> keysOf(Node table, const VariantId& id, const std::vector<Param>& params) {
    for (const char* key : {"title", "expect", "allow"}) {
        table.remove(key);
    }
    table.set({.key = "matrix", .children = id.point});
    Node& values = table.set({.key = "params"});
    for (const Param& param : params) {
        values.children.push_back(Node::ofInteger(param.name, param.value));
    }
    return flattenToml(table);
}

}  // namespace

std::string coordinateText(const Node& value) {
    return fmt::format("{}={}", value.key, value.isText() ? value.text : std::to_string(value.integer));
}

std::vector<Node> valuesOfAxis(const Node& axis, const Overrides& overrides) {
    if (!isIdentifier(axis.key) || !axis.isList() || axis.children.empty()) {
        axis.fail("a key of the matrix is a name with a list of values");
    }
    for (const auto& value : axis.children) {
        if (!value.isText() && value.type != Node::Type::Integer) {
            value.failExpecting("an integer or text");
        }
    }
    const auto setting = overrides.params.find(axis.key);
    if (setting == overrides.params.end()) {
        return axis.children;
    }
    Node value = axis.children.front();
    const std::string& text = value.text = setting->second;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value.integer);
    value.type = failure == std::errc{} && end == text.data() + text.size() ? Node::Type::Integer : Node::Type::Text;
    return {value};
}

std::string caseNameOf(const std::filesystem::path& path) {
    return path.filename() == "case.toml" ? std::filesystem::absolute(path).lexically_normal().parent_path().filename()
                                          : path.stem();
}

CaseFile::CaseFile(const std::filesystem::path& path) : CaseFile(path, readTextFile(path)) {}

CaseFile::CaseFile(const std::filesystem::path& path, std::string_view text)
    : CaseFile(path, text, caseNameOf(path), {}) {}

CaseFile::CaseFile(std::filesystem::path source, std::string_view text, std::string name,
                   std::vector<std::string> options)
    : path_(std::move(source)),
      directory_(std::filesystem::weakly_canonical(std::filesystem::absolute(path_).parent_path())),
      name_(std::move(name)),
      options_(std::move(options)),
      root_(parseToml(text, isKernelSource(path_) ? "the case guessed for " + name_ : path_.string())) {
    auto keys = variantKeys();
    keys.emplace_back("variants");
    root_.allowKeys(keys);
    checkTableSizes(root_);
    if (const Node* variants = root_.find("variants")) {
        for (const auto& variant : variants->entries()) {
            variant.allowKeys(variantKeys());
            checkTableSizes(variant);
        }
    }
}

const Node* CaseFile::variantTable(const std::string& name) const {
    const Node* variants = root_.find("variants");
    return variants == nullptr ? nullptr : variants->find(name);
}

Node CaseFile::mergedTable(const std::string& name) const {
    Node merged{.place = root_.place};
    for (const auto& entry : root_.entries()) {
        if (entry.key != "variants" && !entry.isFalse()) {
            merged.children.push_back(entry);
        }
    }
    if (const Node* own = variantTable(name)) {
        merged.place = own->place;
        overlay(merged, *own, true);
    }
    return merged;
}

std::vector<VariantId> CaseFile::variants(const Overrides& overrides) const {
    const Node* declared = root_.find("variants");
    const std::vector<Node> onlyDefault{{.key = "default", .place = root_.place}};
    std::vector<VariantId> all;
    for (const auto& variant : declared == nullptr || declared->children.empty() ? onlyDefault : declared->children) {
        const Node merged = mergedTable(variant.key);
        const Node* matrix = merged.find("matrix");
        const auto ids = expandMatrix(variant.key, matrix != nullptr ? *matrix : Node{}, overrides);
        all.insert(all.end(), ids.begin(), ids.end());
        if (all.size() > limits::entries) {
            variant.fail(
                fmt::format("with its matrix the case has more variants than the limit of {}", limits::entries));
        }
    }
    return all;
}

Node CaseFile::changedTable(Node table, const VariantId& id, const Overrides& overrides) {
    refuseMisplacedKeys(table);
    if (overrides.refill || (!overrides.params.empty() && resizesRefilledBuffer(table, id.point, overrides.params))) {
        refillBuffers(table);
    }
    for (const auto& patch : overrides.patches) {
        allowRefilledFaults(table, patch.first);
    }
    overrides.applyTo(table);
    return table;
}

Variant CaseFile::instantiate(const VariantId& id, const Overrides& overrides) const {
    const Node table = changedTable(mergedTable(id.declaredAs), id, overrides);
    Variant variant = variantOf(id, table, overrides);
    addReferenceVariant(variant, id, table, overrides);
    return variant;
}

Variant CaseFile::variantOf(const VariantId& id, Node table, const Overrides& overrides) const {
    Variant variant = readVariant(table, Scope(table.find("params"), id.point, overrides.params), directory_);
    addPatches(variant, overrides);
    variant.caseName = name_;
    variant.name = id.name;
    variant.caseFile = path_;
    variant.caseOptions = options_;
    for (const auto& param : variant.params) {
        variant.settingNames.push_back(param.name);
    }
    for (const auto& coordinate : id.point) {
        variant.settingNames.push_back(coordinate.key);
    }
    std::ranges::move(argumentSettings(table), std::back_inserter(variant.settingNames));
    variant.keys = keysOf(std::move(table), id, variant.params);
    if (const Node* own = variantTable(id.declaredAs); own != nullptr && root_.find("variants")->children.size() > 1) {
        const Node* ownArguments = own->find("args");
        for (auto& argument : variant.arguments) {
            argument.isShared = ownArguments == nullptr || ownArguments->find(argument.name) == nullptr;
        }
    }
    return variant;
}

}  // namespace clcheck
