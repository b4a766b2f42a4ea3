#pragma once

#include <deque>

#include "cases/write/infer/size_model.hpp"

namespace clcheck {

/// The params of a case that is being written, and the sizes that follow them as TOML values.
class WrittenSizes {
public:
    /// Both must outlive this.
    void add(const DraftLaunch& launch);
    void add(const DraftCopy& copy);

    /// After the entries have been saved. True if any of the texts may have changed.
    bool update(const std::deque<BufferEntry>& entries);

    [[nodiscard]] std::string paramTable() const;
    // These are empty where the size is a mere number.
    [[nodiscard]] std::string shapeOf(const BufferEntry& entry) const;
    [[nodiscard]] std::string scalarOf(const DraftLaunch& launch, std::size_t argument) const;
    [[nodiscard]] std::map<std::size_t, std::string> globalOf(const DraftLaunch& launch) const;

private:
    [[nodiscard]] const SizedLaunch* sizedOf(const DraftLaunch& launch) const;

    std::vector<const DraftLaunch*> distinct_;  ///< One for all launches that differ only in other scalars.
    std::map<const DraftLaunch*, std::size_t> indexInDistinct_;
    std::vector<const DraftCopy*> copies_;
    std::string premises_;  ///< All that the model has been made from.
    SizeModel model_;
    std::vector<std::string> names_;
};

}  // namespace clcheck
