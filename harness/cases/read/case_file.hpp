#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cases/read/node.hpp"
#include "cases/read/overrides.hpp"
#include "cases/read/variant.hpp"

namespace clcheck {

/// Picks one variant at one point of its matrix.
struct VariantId {
    std::string name;         ///< Such as "fixed/tile=8".
    std::string declaredAs;   ///< Such as "fixed".
    std::vector<Node> point;  ///< One value of each key of the matrix.
};

/// A parsed case file. Everything throws Error, with the file, the line and the cause.
class CaseFile {
public:
    explicit CaseFile(const std::filesystem::path& path);
    CaseFile(std::filesystem::path path, std::string_view text);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const std::string& name() const { return name_; }

    /// In the order of the file. A setting for a key of the matrix takes the place of its list.
    [[nodiscard]] std::vector<VariantId> variants(const Overrides& overrides = {}) const;
    [[nodiscard]] Variant instantiate(const VariantId& id, const Overrides& overrides = {}) const;

    /// A case of its own that does what this variant does with these overrides, for a file in `folder`.
    [[nodiscard]] std::string standaloneText(const VariantId& id, const Overrides& overrides,
                                             const std::filesystem::path& folder) const;

private:
    [[nodiscard]] const Node* variantTable(const std::string& name) const;
    [[nodiscard]] Node mergedTable(const std::string& name) const;
    [[nodiscard]] Node changedTable(const VariantId& id, const Overrides& overrides) const;

    std::filesystem::path path_;
    std::filesystem::path directory_;
    std::string name_;
    Node root_;
};

/// The file's stem, or its folder's name for a case.toml.
std::string caseNameOf(const std::filesystem::path& path);

/// The files among `paths`, and the cases under its folders in the order of their names.
std::vector<std::filesystem::path> findCaseFiles(const std::vector<std::string>& paths);

}  // namespace clcheck
