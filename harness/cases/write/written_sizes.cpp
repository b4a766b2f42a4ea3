#include "cases/write/written_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cases/write/infer/index_terms.hpp"
#include "cases/write/infer/size_params.hpp"
#include "cases/write/toml_values.hpp"

namespace clcheck {
namespace {

/// The search for params is made anew for each, while the program waits.
constexpr std::size_t mostDistinctLaunches = 8;

bool hasSameSizes(const DraftLaunch& one, const DraftLaunch& other) {
    const LaunchSizes first = sizesOfLaunch(one.recorded);
    const LaunchSizes second = sizesOfLaunch(other.recorded);
    if (one.study != other.study || one.entries != other.entries ||
        std::tie(first.global, first.offset, first.local, first.argumentSizes) !=
            std::tie(second.global, second.offset, second.local, second.argumentSizes)) {
        return false;
    }
    std::set<int> scalars;
    for (const StudiedAccess& access : one.study->accesses) {
        scalars.merge(valuesOfSteps(access.offset, FormulaStep::Form::Parameter));
    }
    return std::ranges::equal(first.integers, second.integers, [&](const auto& left, const auto& right) {
        return left == right ||
               (!scalars.contains(left.first) &&
                std::ranges::count(one.recorded.signature.ids.extents, left.first, &AxisExtent::parameter) == 0);
    });
}

}  // namespace

void WrittenSizes::add(const DraftLaunch& launch) {
    if (distinct_.size() <= mostDistinctLaunches) {
        const auto same =
            std::ranges::find_if(distinct_, [&](const DraftLaunch* known) { return hasSameSizes(*known, launch); });
        indexInDistinct_[&launch] = static_cast<std::size_t>(same - distinct_.begin());
        distinct_.insert(distinct_.end(), same == distinct_.end() ? 1 : 0, &launch);
    }
}

void WrittenSizes::add(const DraftCopy& copy) {
    copies_.push_back(&copy);
}

bool WrittenSizes::update(const std::deque<BufferEntry>& entries) {
    if (distinct_.size() > mostDistinctLaunches) {
        return !std::exchange(model_, {}).params.empty();
    }
    std::set<const BufferEntry*> pinned;
    for (const DraftCopy* copy : copies_) {
        if (!copy->isFromHost || copy->size != copy->to->size() || !copy->from->canResize()) {
            pinned.insert({copy->from, copy->to});
        }
    }
    std::string premises;
    for (const DraftLaunch* launch : distinct_) {
        for (const BufferEntry* entry : launch->entries) {
            premises += entry == nullptr ? ";"
                                         : fmt::format("{} {} {};", entry->elementSize(), formatShape(entry->shape()),
                                                       entry->canResize() && !pinned.contains(entry));
        }
    }
    if (std::exchange(premises_, premises) == premises) {
        return false;
    }
    model_ = findSizeParams(distinct_, pinned);
    names_.clear();
    for (const SizeParam& param : model_.params) {
        const std::string stem = tomlKey(param.name) == param.name ? param.name : "size";
        std::string name = stem;
        for (int number = 2;
             std::ranges::count(names_, name) + std::ranges::count(entries, name, &BufferEntry::name) != 0; ++number) {
            name = fmt::format("{}_{}", stem, number);
        }
        names_.push_back(name);
    }
    return true;
}

std::string WrittenSizes::paramTable() const {
    std::string text = model_.params.empty() ? "" : "\n[params]\n";
    for (std::size_t index = 0; const SizeParam& param : model_.params) {
        text +=
            fmt::format("{} = {{ value = {}, range = [{}, {}]{} }}\n", names_[index++], param.value, param.low,
                        param.high, param.multipleOf == 1 ? "" : fmt::format(", multiple_of = {}", param.multipleOf));
    }
    return text;
}

std::string WrittenSizes::shapeOf(const BufferEntry& entry) const {
    // A copy on the device pins both of its ends, so only the host's data can have a model that follows a param.
    const auto shape = model_.shapes.find(model_.shapes.contains(entry.model) ? entry.model : &entry);
    if (shape == model_.shapes.end()) {
        return {};
    }
    std::vector<std::string> sizes;
    std::ranges::transform(shape->second, std::back_inserter(sizes),
                           [&](const SizeFormula& size) { return size.text(names_); });
    return sizes.size() == 1 ? sizes.front() : fmt::format("[{}]", fmt::join(sizes, ", "));
}

const SizedLaunch* WrittenSizes::sizedOf(const DraftLaunch& launch) const {
    return model_.params.empty() ? nullptr : &model_.launches[indexInDistinct_.at(&launch)];
}

std::string WrittenSizes::scalarOf(const DraftLaunch& launch, std::size_t argument) const {
    const SizedLaunch* sized = sizedOf(launch);
    const int scalar = static_cast<int>(argument);
    return sized != nullptr && sized->paramOfScalar.contains(scalar)
               ? tomlString(names_[sized->paramOfScalar.at(scalar)])
               : "";
}

std::map<std::size_t, std::string> WrittenSizes::globalOf(const DraftLaunch& launch) const {
    std::map<std::size_t, std::string> texts;
    if (const SizedLaunch* sized = sizedOf(launch)) {
        for (const auto& [axis, formula] : sized->global) {
            texts[axis] = formula.text(names_);
        }
    }
    return texts;
}

}  // namespace clcheck
