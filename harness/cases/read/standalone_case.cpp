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
        if (node->isText() && (key != "expected" || std::filesystem::is_regular_file(from / node->text))) {
            node->text = moved(node->text);
        } else if (key == "source") {
            for (auto& item : node->children) {
                item.text = moved(item.text);
            }
        }
    }

    void moveAll(Node& table) const {
        moveFile(table, "source");
        moveFile(table, "reference");
        if (Node* options = table.find("options")) {
            options->text = replaceIncludeFolders(options->text, [this](const auto& folder) { return moved(folder); });
        }
        for (auto& entry : table.children) {
            for (auto& child : entry.children) {
                if (entry.key == "launches") {
                    moveAll(child);
                } else if (entry.key == "args" && child.isTable()) {
                    for (const char* key : {"file", "written", "expected", "save"}) {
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

}  // namespace

std::string CaseFile::standaloneText(const VariantId& id, const Overrides& overrides,
                                     const std::filesystem::path& folder) const {
    const Variant variant = instantiate(id, overrides);
    Node table = changedTable(id, overrides);
    writeParamValues(table, variant, overrides);
    for (const auto& coordinate : id.point) {
        table.find("matrix")->find(coordinate.key)->children = {coordinate};
    }
    if (const auto target = std::filesystem::weakly_canonical(folder); target != directory_) {
        PathMover{directory_, target}.moveAll(table);
    }
    return formatToml(table);
}

}  // namespace clcheck
