#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cases/read/case_file.hpp"

namespace clcheck {

struct SearchedParam {
    Param param;
    bool isSize = false;               ///< A smaller value makes a smaller input.
    std::vector<std::int64_t> values;  ///< Legal ones other than the case's, the most telling first.
    bool isGroupSize = false;

    [[nodiscard]] std::int64_t valueIn(const Overrides& input) const;
};

Overrides withParam(Overrides input, const SearchedParam& searched, std::int64_t value);
/// The value itself, or else the next multiple that is legal. Only a range or choices make one below 1 legal.
std::optional<std::int64_t> nearestLegalValue(const Param& param, std::int64_t value);

/// What may be changed in a variant without breaking what its author meant.
class SearchSpace {
public:
    /// Throws Error when the variant is faulty as it stands.
    SearchSpace(const CaseFile& file, VariantId id, const Overrides& given);

    [[nodiscard]] const Overrides& given() const { return given_; }
    [[nodiscard]] const Variant& original() const { return original_; }
    [[nodiscard]] const std::vector<SearchedParam>& params() const { return params_; }
    [[nodiscard]] bool variesGroups() const { return variesGroups_; }
    [[nodiscard]] bool variesData() const { return variesData_; }
    /// Whether the case's params and groups have so few legal values that random choices come upon all.
    [[nodiscard]] bool isSmall() const;
    /// A capture gives `refill` to all buffers that it is safe to change.
    [[nodiscard]] bool isCapture() const;
    /// The group size of a case that spells it out in numbers, or nothing.
    [[nodiscard]] const Shape& fixedGroup() const { return fixedGroup_; }
    /// What the search leaves alone, and how to change that.
    [[nodiscard]] const std::vector<std::string>& remarks() const { return remarks_; }

    /// `given`, prepared for changes: `expected` and the contents that have a `refill` are for the case's own input
    /// only.
    [[nodiscard]] Overrides start() const;
    /// Empty when no host would launch this: the case refuses it, or the groups do not divide the launch.
    [[nodiscard]] std::optional<Variant> instantiate(const Overrides& trial) const;
    /// Throws Error when the case refuses the input.
    [[nodiscard]] Variant variantOf(const Overrides& input) const { return file_.instantiate(id_, input); }

private:
    void survey(const Param& param, const Variant& started);

    const CaseFile& file_;
    VariantId id_;
    Overrides given_;
    Variant original_;
    std::vector<SearchedParam> params_;
    bool variesGroups_ = false;
    bool variesData_ = false;
    bool dropsExpected_ = false;
    bool refills_ = false;
    Shape fixedGroup_;
    std::vector<std::string> remarks_;
};

}  // namespace clcheck
