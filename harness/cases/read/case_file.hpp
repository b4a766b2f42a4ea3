#pragma once

#include <filesystem>
#include <span>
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
    CaseFile(const std::filesystem::path& path, std::string_view text);
    /// A case that no file holds. A command comes by it when it is given `source` and `options`.
    CaseFile(std::filesystem::path source, std::string_view text, std::string name, std::vector<std::string> options);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const std::string& name() const { return name_; }

    /// In the order of the file. A setting for a key of the matrix takes the place of its list.
    [[nodiscard]] std::vector<VariantId> variants(const Overrides& overrides = {}) const;
    [[nodiscard]] Variant instantiate(const VariantId& id, const Overrides& overrides = {}) const;

    /// Those that have no reference and expect no finding.
    [[nodiscard]] std::vector<VariantId> variantsWithoutOracle(const Overrides& overrides) const;
    /// The first few candidates that solve the variant's problem in another way, as they run on its inputs.
    [[nodiscard]] std::vector<Variant> peersOf(const VariantId& id, const Variant& variant,
                                               std::span<const VariantId> candidates, const Overrides& overrides) const;

    /// A case of its own that does what this variant does with these overrides, for a file in `folder`.
    [[nodiscard]] std::string standaloneText(const VariantId& id, const Overrides& overrides,
                                             const std::filesystem::path& folder) const;

private:
    [[nodiscard]] const Node* variantTable(const std::string& name) const;
    [[nodiscard]] Node mergedTable(const std::string& name) const;
    [[nodiscard]] static Node changedTable(Node table, const VariantId& id, const Overrides& overrides);
    [[nodiscard]] Variant variantOf(const VariantId& id, Node table, const Overrides& overrides) const;

    // These are in reference_variant.cpp. `table` is the changed one of `id`.
    void addReferenceVariant(Variant& variant, const VariantId& id, const Node& table,
                             const Overrides& overrides) const;
    /// Empty unless the reference is another variant.
    [[nodiscard]] std::optional<VariantId> referenceIdOf(const VariantId& id, const Node& table) const;
    [[nodiscard]] VariantId findReferenceId(const Node& entry, const VariantId& user) const;
    /// The id gains the coordinates that only `user` has.
    [[nodiscard]] std::pair<VariantId, Node> tableOnInputsOf(const VariantId& user, VariantId other,
                                                             Overrides overrides) const;

    std::filesystem::path path_;
    std::filesystem::path directory_;
    std::string name_;
    std::vector<std::string> options_;
    Node root_;
};

/// Such as "tile=8".
std::string coordinateText(const Node& value);
/// Those of one key of a matrix. Throws CaseError.
std::vector<Node> valuesOfAxis(const Node& axis, const Overrides& overrides);

/// By its name.
bool isKernelSource(const std::filesystem::path& path);

/// The file's stem, or its folder's name for a case.toml.
std::string caseNameOf(const std::filesystem::path& path);

/// The files among `paths`, and the cases under its folders in the order of their names.
std::vector<std::filesystem::path> findCaseFiles(const std::vector<std::string>& paths, bool takesKernels = false);

}  // namespace clcheck
