// The dimensions and sizes of a launch, and the waits around it.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "tools/fix_program/calls/call_editor.hpp"

namespace clcheck::fix {
namespace {

std::string axesInWords(const CallFields& fields, CallField first) {
    const auto sizes = fields.triple(first);
    return fmt::format("({})",
                       fmt::join(std::span(sizes).first(std::min(fields[CallField::Dimensions], sizes.size())), ", "));
}

std::string rangeInWords(const CallFields& fields, bool withGroup) {
    const std::string group = fields[CallField::Group0] == 0
                                  ? " in groups of the driver's choice"
                                  : " in groups of " + axesInWords(fields, CallField::Group0);
    return axesInWords(fields, CallField::Extent0) + (withGroup ? group : "");
}

std::uint64_t itemsIn(const CallFields& fields) {
    const auto extent = fields.triple(CallField::Extent0);
    return std::accumulate(extent.begin(), extent.end(), std::uint64_t{1},
                           [](std::uint64_t items, std::uint64_t size) { return size == 0 ? items : items * size; });
}

class LaunchEdits {
public:
    LaunchEdits(CallEditor& editor, const CallGroup& group)
        : editor_(editor),
          group_(group),
          own_(group.first().fields),
          axes_(std::min<std::size_t>(own_[CallField::Dimensions], 3)),
          sizes_(editor.sizesAround(group.first())) {
        const KernelSignature* signature = editor.sources.signatureOf(group.first());
        for (std::size_t axis = 0; signature != nullptr && axis < signature->ids.axes.size(); ++axis) {
            const AxisUse& use = signature->ids.axes[axis];
            usedAxes_ = use.tellsGroupsApart || use.asksLocalId ? axis + 1 : usedAxes_;
        }
    }

    void propose() {
        swapAxes();
        dropAxes();
        addAxes();
        resize();
        regroup();
        editor_.add(
            group_,
            {{CallField::Origin0, constant(0)}, {CallField::Origin1, constant(0)}, {CallField::Origin2, constant(0)}},
            12, "launch `" + group_.first().kernel + "` without an offset");
        editor_.add(group_, {{CallField::WaitsBefore, constant(1)}}, 17,
                    "wait for all earlier commands before this launch");
        editor_.add(group_, {{CallField::WaitsAfter, constant(1)}}, 18, "wait for this launch to end before going on");
    }

private:
    static CallField extent(std::size_t axis) { return along(CallField::Extent0, axis); }
    static CallField side(std::size_t axis) { return along(CallField::Group0, axis); }
    [[nodiscard]] bool hasGroups() const { return own_[CallField::Group0] != 0; }

    void offer(FieldFormulas formulas, int cost, const std::string& reason = {}, bool roundsUp = true) {
        constexpr std::uint64_t mostGrowth = 1024;
        formulas[CallField::RoundsUp] = constant(roundsUp ? 1 : 0);
        const CallFields edited = applied(formulas, own_);
        if (itemsIn(edited) > mostGrowth * std::max(itemsIn(own_), sizes_.empty() ? 0 : sizes_.rbegin()->first)) {
            return;
        }
        const bool keepsExtent = edited.triple(CallField::Extent0) == own_.triple(CallField::Extent0);
        editor_.add(group_, formulas, cost, keepsExtent ? CallPart::LocalSize : CallPart::GlobalSize,
                    [&](const CallFields& before, const CallFields& after) {
                        const bool regroups = before.triple(CallField::Group0) != after.triple(CallField::Group0);
                        return fmt::format("launch `{}` over {}, not {}{}", group_.first().kernel,
                                           rangeInWords(after, regroups), rangeInWords(before, regroups),
                                           reason.empty() ? "" : ": " + reason);
                    });
    }

    void swapAxes() {
        for (std::size_t one = 0; one < axes_; ++one) {
            for (std::size_t other = one + 1; other < axes_; ++other) {
                const std::string reason = fmt::format("swap dimensions {} and {}", one, other);
                FieldFormulas extents{{extent(one), scaled(extent(other))}, {extent(other), scaled(extent(one))}};
                const FieldFormulas sides{{side(one), scaled(side(other))}, {side(other), scaled(side(one))}};
                offer(extents, 9, reason);
                offer(sides, 13, reason);
                extents.insert(sides.begin(), sides.end());
                offer(extents, 10, reason);
            }
        }
    }

    void dropAxes() {
        for (std::size_t kept = 1; kept < axes_; ++kept) {
            FieldFormulas fewer{{CallField::Dimensions, constant(kept)}};
            Formula items;
            Formula members;
            for (std::size_t axis = kept - 1; axis < axes_; ++axis) {
                items.factors.push_back(extent(axis));
                members.factors.push_back(side(axis));
                if (axis >= kept) {
                    fewer[extent(axis)] = fewer[side(axis)] = constant(0);
                }
            }
            const int cost = kept == usedAxes_ ? 7 : 18;
            offer(fewer, cost + 2, "leave out the further dimensions");
            fewer[extent(kept - 1)] = items;
            offer(fewer, cost + 1, "flatten the dimensions");
            fewer[side(kept - 1)] = members;
            offer(fewer, cost, "flatten the dimensions");
        }
    }

    void addAxes() {
        if (axes_ == 0 || axes_ == 3 || (usedAxes_ != 0 && usedAxes_ <= axes_)) {
            return;
        }
        const std::uint64_t last = own_[extent(axes_ - 1)];
        const auto widen = [&](const Formula& inner, std::uint64_t outer, int cost) {
            FieldFormulas more{{CallField::Dimensions, constant(axes_ + 1)}, {extent(axes_ - 1), inner}};
            more[extent(axes_)] = constant(outer);
            more[side(axes_)] = constant(hasGroups() ? 1 : 0);
            offer(more, cost, "give it one more dimension");
            more[side(axes_)] = scaled(side(axes_ - 1));
            offer(more, cost + 3, "give it one more dimension");
        };
        std::set<std::uint64_t> lengths{last, static_cast<std::uint64_t>(std::llround(std::sqrt(last)))};
        std::ranges::transform(sizes_, std::inserter(lengths, lengths.end()), [](auto& size) { return size.first; });
        lengths.erase(0);
        for (const std::uint64_t length : lengths) {
            if (last % length == 0 && length != last) {
                widen(scaled(extent(axes_ - 1), 1, length), length, 8);
                widen(constant(length), last / length, 8);
            }
            widen(scaled(extent(axes_ - 1)), length, 11);
            for (const auto& [other, name] : sizes_) {
                widen(constant(length), other, 20);
            }
        }
    }

    void resize() {
        FieldFormulas timesGroups;
        FieldFormulas wholeGroups;
        for (std::size_t axis = 0; axis < axes_; ++axis) {
            const CallField size = extent(axis);
            for (const auto& [value, name] : sizes_) {
                offer({{size, constant(value)}}, value > own_[size] ? 11 : 13, "cover " + name);
                for (const auto& [other, otherName] : axes_ == 1 ? sizes_ : decltype(sizes_){}) {
                    offer({{size, constant(value * other)}}, 20, fmt::format("cover {} times {}", name, otherName));
                }
            }
            for (const auto& [factor, cost] : usualFactors) {
                offer({{size, scaled(size, factor)}}, 14 + cost, fmt::format("{} times as many", factor));
                offer({{size, scaled(size, 1, factor)}}, 15 + cost, fmt::format("divide by {}", factor));
            }
            offer({{size, {.factors = {size}, .plus = 1}}}, 12, hasGroups() ? "one more group" : "one more");
            if (const std::uint64_t step = std::max<std::uint64_t>(own_[side(axis)], 1); own_[size] > step) {
                offer({{size, {.factors = {size}, .plus = -static_cast<std::int64_t>(step)}}}, 15);
            }
            timesGroups[size] = {{size, side(axis)}};
            wholeGroups[size] = {.factors = {size}, .plus = 1};
        }
        if (hasGroups()) {
            offer({}, 9, "round up to whole groups");
            offer(timesGroups, 11, "the size counts work-items, not groups");
        }
        offer(wholeGroups, 13, "round up in each dimension");
        if (axes_ != 2) {
            return;
        }
        for (const auto& [width, widthName] : sizes_) {
            for (const auto& [height, heightName] : sizes_) {
                const bool areScalars = widthName.starts_with('`') && heightName.starts_with('`');
                offer({{extent(0), constant(width)}, {extent(1), constant(height)}}, areScalars ? 16 : 24,
                      fmt::format("cover {} by {}", widthName, heightName));
            }
        }
    }

    /// Another group size often only hides a kernel's mistake, so these come late unless the launch cannot be right.
    void regroup() {
        const bool divides = std::ranges::all_of(std::array<std::size_t, 3>{0, 1, 2}, [&](std::size_t axis) {
            return own_[side(axis)] == 0 || own_[extent(axis)] % own_[side(axis)] == 0;
        });
        const int cost = divides ? 22 : 10;
        const auto onAll = [&](const std::function<Formula(std::size_t)>& formula, int more) {
            FieldFormulas sides;
            for (std::size_t axis = 0; axis < axes_; ++axis) {
                sides[side(axis)] = formula(axis);
            }
            offer(sides, cost + more, {}, false);
        };
        onAll([](std::size_t) { return constant(0); }, 0);
        onAll([](std::size_t axis) { return scaled(extent(axis)); }, 1);
        constexpr std::uint64_t largestGroup = 1024;
        for (std::uint64_t size = 1; std::pow(size, axes_) <= largestGroup && size <= own_[CallField::Extent0];
             size *= 2) {
            onAll([&](std::size_t) { return constant(size); }, size == 1 ? 10 : 2);
        }
    }

    CallEditor& editor_;
    const CallGroup& group_;
    const CallFields& own_;
    std::size_t axes_;
    std::size_t usedAxes_ = 0;  ///< 0 when that is not known.
    std::map<std::uint64_t, std::string> sizes_;
};

}  // namespace

void proposeLaunchEdits(CallEditor& editor) {
    for (const CallGroup& group : editor.groups(CallKind::Launch)) {
        LaunchEdits(editor, group).propose();
    }
}

}  // namespace clcheck::fix
