#pragma once

#include <clcheck/reference.hpp>
#include <map>
#include <tuple>

#include "cases/references/reference_runner.hpp"
#include "cases/references/reference_view.hpp"

namespace clcheck {

/// Answers a reference's requests, or throws ReferenceMisuse.
class ReferenceArgs final : public Args {
public:
    ReferenceArgs(const std::vector<ReferenceArgument>& arguments, const std::map<std::string, std::int64_t>& params);

    /// These three serve references that state no types.
    [[nodiscard]] const ReferenceArgument& find(std::string_view name, detail::Site site) const;
    [[nodiscard]] const ReferenceArgument& findScalar(std::string_view name, detail::Site site) const;
    const ReferenceArgument& findBuffer(std::string_view name, bool writes, detail::Site site);

private:
    const detail::Geometry& buffer(std::string_view name, detail::TypeTag type, bool writes,
                                   detail::Site site) override;
    void readScalar(std::string_view name, detail::TypeTag type, void* value, detail::Site site) override;
    bool hasType(std::string_view name, detail::TypeTag type, detail::Site site) override;
    [[noreturn]] void rejectParam(std::string_view name, detail::Site site) const override;
    void saveCheckpoint(std::string_view name, std::int64_t launch, detail::Site site) override;

    const std::vector<ReferenceArgument>& arguments_;
    std::vector<Param> params_;
    std::size_t checkpointBytes_ = 0;
    /// Kept so that a reference may ask in a loop.
    std::map<std::tuple<const ReferenceArgument*, const Array*, bool>, ReferenceView> views_;
};

}  // namespace clcheck
