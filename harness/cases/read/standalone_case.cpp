#include <algorithm>

#include "cases/read/case_file.hpp"
#include "cases/read/toml_text.hpp"
#include "core/support/build_options.hpp"

namespace clcheck {
namespace {

/// Rewrites the paths in a case, so that it names the same files from another folder.
struct PathMover {
    std::filesystem::path from;
    std::filesystem::path to;

    [[nodiscard]] std::string moved(const std::string& path) const {
        return std::filesystem::path(path).is_absolute() ? path : (from / path).lexically_proximate(to).string();
    }

    void moveFile(Node& table, std::string_view key) const {
        Node* node = table.find(key);
        if (node == nullptr) {
            return;
        }
        if (node->isText() &&
            ((key != "expected" && key != "shaped_like") || std::filesystem::is_regular_file(from / node->text))) {
            node->text = moved(node->text);
        } else if (key == "source") {
            for (auto& item : node->children) {
                item.text = moved(item.text);
            }
        }
    }

    void moveAll(Node& table) const {
        moveFile(table, "source");
        if (Node* reference = table.find("reference")) {
            reference->isTable() ? moveAll(*reference) : moveFile(table, "reference");
        }
        if (Node* options = table.find("options")) {
            options->text = replaceIncludeFolders(options->text, [this](const auto& folder) { return moved(folder); });
        }
        for (auto& entry : table.children) {
            for (auto& child : entry.children) {
                if (entry.key == "launches") {
                    moveAll(child);
                } else if (entry.key == "args" && child.isTable()) {
                    for (const char* key : {"file", "written", "expected", "shaped_like", "save"}) {
                        moveFile(child, key);
                    }
                }
            }
        }
    }
};

void writeParamValues(Node& table, const Variant& variant, const Overrides& overrides) {
    Node* params = table.find("params");
    for (const auto& param : variant.params) {
        Node* entry = params == nullptr ? nullptr : params->find(param.name);
        if (entry != nullptr && overrides.params.contains(param.name)) {
            (entry->isTable() ? *entry : *params)
                .set(Node::ofInteger(entry->isTable() ? "value" : param.name, param.value));
        }
    }
}

void writePatches(Node& table, const Variant& variant) {
    for (const ArgumentSpec& argument : variant.arguments) {
        const auto* buffer = std::get_if<BufferSpec>(&argument.form);
        if (buffer != nullptr && !buffer->patch.empty()) {
            table.find("args")->find(argument.name)->set(patchNode(buffer->patch));
        }
    }
}

/// `other` is a whole table, so what it lacks of the top level is taken away.
void declareReferenceVariant(Node& top, Node other) {
    const auto takeAwayMissing = [](const Node& base, Node& changes) {
        for (const Node& entry : base.entries()) {
            if (changes.find(entry.key) == nullptr) {
                changes.set({.type = Node::Type::Boolean, .key = entry.key});
            }
        }
    };
    for (const char* heading : {"params", "args", "matrix"}) {
        if (top.find(heading) != nullptr && other.find(heading) != nullptr) {
            takeAwayMissing(*top.find(heading), *other.find(heading));
        }
    }
    takeAwayMissing(top, other);
    other.key = "reference";
    top.set({.key = "reference", .children = {Node::ofText("variant", other.key)}});
    top.set({.key = "variants", .children = {{.key = "default"}, std::move(other)}});
}

}  // namespace

std::string CaseFile::standaloneText(const VariantId& id, const Overrides& overrides,
                                     const std::filesystem::path& folder) const {
    const auto target = std::filesystem::weakly_canonical(folder);
    const auto settle = [&](const VariantId& of, Node& table) {
        const Variant variant = variantOf(of, table, overrides);
        writeParamValues(table, variant, overrides);
        writePatches(table, variant);
        table.remove("matrix");
        for (const auto& coordinate : of.point) {
            Node& matrix = table.find("matrix") != nullptr ? *table.find("matrix") : table.set({.key = "matrix"});
            matrix.set({.type = Node::Type::List, .key = coordinate.key, .children = {coordinate}});
        }
        if (target != directory_) {
            PathMover{directory_, target}.moveAll(table);
        }
    };
    Node table = changedTable(mergedTable(id.declaredAs), id, overrides);
    const std::optional<VariantId> reference = referenceIdOf(id, table);
    if (const Node* entry = table.find("reference");
        entry != nullptr && entry->isTable() && entry->find("variant") != nullptr) {
        table.remove("reference");
    }
    settle(id, table);
    if (reference) {
        auto [otherId, other] = tableOnInputsOf(id, *reference, overrides);
        settle(otherId, other);
        declareReferenceVariant(table, std::move(other));
    }
    return formatToml(table);
}

}  // namespace clcheck
