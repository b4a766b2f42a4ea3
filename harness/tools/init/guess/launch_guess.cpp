#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "tools/init/guess/case_guess.hpp"

namespace clcheck::init {
namespace {

/// A size that the ids of one axis are to cover, at `stride` for each.
struct Cover {
    Size extent;
    Size stride = 1;
    bool isByGroup = false;
    std::string reason;
};

class AxisGuess {
public:
    AxisGuess(CaseGuess& guess, std::size_t axis) : guess_(guess), axis_(axis), symbols_(guess.symbols.axes.at(axis)) {
        for (const Layout& layout : guess.layouts) {
            bool isTested = false;
            for (const Term& term : layout.tested) {
                isTested = noteLimits(term) || isTested;
            }
            for (const Dimension& dimension : layout.dimensions) {
                for (const Term& term : dimension.terms) {
                    const bool isOpen =
                        isOwnId(term)
                            ? noteOpenId(term, dimension, layout)
                            : !noteLimits(term) &&
                                  std::ranges::any_of(partsOf(term.parts), std::bind_front(&AxisGuess::isOwnId, this));
                    hasOpenUse_ = hasOpenUse_ || (isOpen && !isTested);
                }
            }
        }
    }

    /// False where the kernel's indices do not tell how far the ids go.
    bool findInIndices() {
        rows_ = rows_.empty() ? windowRows_ : rows_;
        const bool isKeptOut = !hasOpenUse_ && (!tests_.empty() || !guards_.empty());
        roundsUp_ =
            isKeptOut || std::ranges::any_of(guards_, [](const Cover& guard) { return !guard.extent.number(); });
        if (sharesWork() && guards_.empty()) {
            roundsUp_ = false;
            cover_ = {
                guess_.addParam("groups", ParamRole::Groups, "any number would do: the kernel shares out its work"), 1,
                true, "a few groups"};
        } else if (roundsUp_) {
            cover_ = mostFrequent(guards_.empty() ? tests_ : guards_);
        } else if (!rows_.empty()) {
            cover_ = *std::ranges::min_element(rows_, {}, [&](const Cover& row) {
                return itemsOf(row).at({{guess_.group.name(), 8}});
            });
        } else if (!tests_.empty() && !mostFrequent(tests_).extent.number()) {
            cover_ = mostFrequent(tests_);
        } else if (!use().tellsGroupsApart && !guess_.kernel.ids.suitsAnyLaunch) {
            cover_ = {1, 1, use().asksLocalId || guess_.needsGroups, "one group, as the kernel tells none apart"};
        }
        return cover_.has_value();
    }

    void findByNames() {
        const std::string reason = "by its name, what the launch covers";
        std::optional<Size> extent = statedExtent();
        extent = extent ? extent : sharedExtent_;
        const bool isFlat = guess_.dimensions == 1 && !isRowIndex_;
        const SizeName own =
            isRowIndex_ && axis_ < 2
                ? SizeName::Height
                : std::array{SizeName::Width, SizeName::Height, SizeName::Depth}.at(isColumn_ ? 0 : axis_);
        if (!extent) {
            extent = guess_.takeUnusedScalar(
                {isFlat ? SizeName::Count : own, SizeName::Count, own, SizeName::Width, SizeName::Height}, reason);
            // A size that the kernel ignores is most likely that of a guard that is missing, which `explore` then
            // shows.
            ignoresSize_ = extent && std::ranges::any_of(guess_.kernel.parameters, [&](const Parameter& parameter) {
                               return parameter.name == extent->name() && parameter.use == ValueUse::None;
                           });
            if (extent && isFlat && classifyName(extent->name()) == SizeName::Width) {
                extent = *extent * guess_.takeUnusedScalar({SizeName::Height}, reason).value_or(1);
            }
        }
        const bool isOfGroups = byGroup_ && !hasGlobalId_;
        if (!extent && guess_.dimensions > 1 && guess_.symbols.scalars.size() == 1 && !guess_.extents.empty() &&
            guess_.extents.front().name() == guess_.symbols.scalars.begin()->second) {
            extent = guess_.extents.front();
        }
        if (!extent) {
            const char* name =
                guess_.dimensions == 1
                    ? "n"
                    : (own == SizeName::Width ? "width" : (own == SizeName::Height ? "height" : "depth"));
            const bool countsGroups = isOfGroups && *byGroup_ == 1 && guess_.dimensions == 1;
            extent = guess_.addParam(countsGroups ? "groups" : name, countsGroups ? ParamRole::Groups : ParamRole::Size,
                                     "nothing in the kernel says how large the launch is");
        }
        cover_ = {*extent, isOfGroups ? *byGroup_ : 1, isOfGroups,
                  fmt::format("id {} is taken to cover {}", axis_, extent->text())};
    }

    [[nodiscard]] bool roundsUp() const { return roundsUp_ || ignoresSize_; }
    [[nodiscard]] const Cover& cover() const { return *cover_; }

    void apply(bool hasGroups) {
        const Cover& cover = *cover_;
        Size& local = symbols_.local;
        local = guess_.needsGroups || roundsUp() ? local : 1;
        const Size perGroup = cover.isByGroup ? cover.stride : cover.stride * local;
        // No value of a param makes every sum a multiple.
        const bool isRounded = roundsUp() || (!cover.extent.isProduct() && !cover.extent.over(perGroup));
        const Size count = Size::quotient(cover.extent, cover.stride, isRounded);
        symbols_.groups = cover.isByGroup ? count : Size::quotient(count, local, isRounded);
        symbols_.ids = cover.isByGroup ? (count * local).cancelled() : count;
        symbols_.global = isRounded ? symbols_.groups * local : symbols_.ids;
        const bool isPlain =
            isRounded && local != 1 && !symbols_.global.number() && (!cover.isByGroup || cover.stride == local);
        guess_.global.push_back(isPlain ? fmt::format("round_up({}, {})", symbols_.ids.text(), local.text())
                                        : symbols_.global.text());
        guess_.local.insert(guess_.local.end(), hasGroups ? 1 : 0, local);
        if (!roundsUp_) {
            guess_.requireMultiple(cover.extent, perGroup, !ignoresSize_);
        }
        if (GuessedParam* share = guess_.param(cover.stride.name());
            share != nullptr && share->role == ParamRole::Other) {
            share->role = ParamRole::Part;
            share->reason = fmt::format("the share of each work-item along id {}", axis_);
        }
        for (const std::string& name : cover.extent.names()) {
            GuessedParam* size = guess_.param(name);
            if (size != nullptr && size->role == ParamRole::Other && cover.extent.isProduct()) {
                size->role = ParamRole::Size;
                size->reason = fmt::format("what id {} covers", axis_);
            }
            if (size != nullptr && cover.extent.name() == name) {
                size->cover = perGroup;
            }
        }
    }

private:
    [[nodiscard]] AxisUse use() const {
        return axis_ < guess_.kernel.ids.axes.size() ? guess_.kernel.ids.axes[axis_] : AxisUse{};
    }

    [[nodiscard]] bool sharesWork() const {
        return guess_.remarks.shares.contains(symbols_.global.name()) ||
               guess_.remarks.shares.contains(symbols_.groups.name());
    }

    [[nodiscard]] Size itemsOf(const Cover& cover) const {
        return Size::quotient(cover.isByGroup ? cover.extent * symbols_.local : cover.extent, cover.stride);
    }

    static Cover mostFrequent(const std::vector<Cover>& covers) {
        return *std::ranges::max_element(covers, {}, [&](const Cover& cover) {
            return std::tuple(!cover.extent.number(), !cover.extent.text().starts_with("min("),
                              std::ranges::count(covers, cover.extent, &Cover::extent));
        });
    }

    /// From a test on the way to an image, or to an access whose index does not show it.
    [[nodiscard]] std::optional<Size> statedExtent() const {
        for (const AxisExtent& extent : guess_.kernel.ids.extents) {
            if (const auto name = guess_.symbols.scalars.find(extent.parameter);
                extent.axis == axis_ && name != guess_.symbols.scalars.end() &&
                classifyName(name->second) != SizeName::Pitch && classifyName(name->second) != SizeName::Radius) {
                return Size::named(name->second);
            }
        }
        return std::nullopt;
    }

    static bool tellsGroupsApart(const Term& term) {
        return term.sort == Term::Sort::GlobalId || term.sort == Term::Sort::GroupId;
    }

    [[nodiscard]] bool isOwnId(const Term& term) const { return tellsGroupsApart(term) && term.axis == axis_; }

    /// Says whether something limits the id on its way into the term.
    bool noteLimits(const Term& term) {
        bool isLimited = false;
        for (const Term& part : term.parts) {
            isLimited = noteLimits(part) || isLimited;
        }
        const std::vector<Term> parts = partsOf(term.parts);
        const auto id = std::ranges::find_if(parts, std::bind_front(&AxisGuess::isOwnId, this));
        if (id == parts.end() || !term.isLimited || id->stride.coefficient() < 0 || !isSettled(id->stride) ||
            std::ranges::count_if(parts, tellsGroupsApart) != 1 || !isSettled(*term.high)) {
            return isLimited || (id != parts.end() && term.isLimited);
        }
        const Size extent = withoutMargins(*term.high + 1);
        const Cover cover{extent * id->divisor * term.divisor, id->stride, id->sort == Term::Sort::GroupId,
                          fmt::format("{} limits id {}", extent.text(), axis_)};
        // A test of a neighbour, or of the last but one, only serves an edge.
        const bool isGuard = term.isTested && term.sort == Term::Sort::Composite && term.partsOffset == 0 &&
                             extent == *term.high + 1 && classifyName(extent.name()) != SizeName::Radius &&
                             std::ranges::count(parts, Term::Sort::Counter, &Term::sort) == 0;
        (isGuard ? guards_ : tests_).push_back(cover);
        return true;
    }

    /// Says whether the extra work-items of a rounded launch would go further.
    bool noteOpenId(const Term& id, const Dimension& dimension, const Layout& layout) {
        const bool isGroup = id.sort == Term::Sort::GroupId;
        const bool isTile = isGroup && std::ranges::any_of(partsOf(dimension.terms), [&](const Term& other) {
                                return other.sort == Term::Sort::LocalId && id.stride != 1;
                            });
        isColumn_ = isColumn_ || (dimension.length != 0 && dimension.stride == 1);
        hasGlobalId_ = hasGlobalId_ || !isGroup;
        byGroup_ = isTile ? id.stride : (isGroup && !byGroup_ ? std::optional<Size>(1) : byGroup_);
        isRowIndex_ = isRowIndex_ || (dimension.length == 0 && layout.dimensions.size() > 1);
        const Size row = unpadded(dimension.length);
        if (row != 0 && isSettled(row) && classifyName(row.name()) != SizeName::Pitch) {
            const auto window = std::ranges::find_if(dimension.terms, [&](const Term& other) {
                return other.sort == Term::Sort::Counter && other.isLimited && other.low == 0 && other.parts.empty() &&
                       other.stride == id.stride;
            });
            const bool hasWindow = window != dimension.terms.end() && row == dimension.length && !isGroup;
            (hasWindow ? windowRows_ : rows_)
                .push_back({hasWindow ? row - *window->high * id.stride : row, id.stride, isGroup,
                            fmt::format("id {} runs along a row", axis_)});
        }
        for (const Layout* other : guess_.layoutsOf(layout.access->parameter)) {
            const Dimension& slowest = other->dimensions.front();
            const auto size = slowest.naturalSize(guess_.group);
            if (dimension.length == 0 && id.stride == 1 && slowest.stride == dimension.stride && size &&
                size->isProduct() && isSettled(*size) && size->names() != guess_.group.names() &&
                !slowest.terms.empty()) {
                sharedExtent_ = size;
            }
        }
        return !isGroup || isTile;
    }

    /// `width` for `width + 2` and for `width + 2 * radius`.
    static Size unpadded(const Size& row) {
        const auto summands = row.summands();
        const auto main = std::ranges::find_if(summands, [](const Size& summand) {
            const SizeName sort = classifyName(summand.name());
            return summand.isProduct() && summand.coefficient() == 1 && sort != SizeName::Radius &&
                   sort != SizeName::Window;
        });
        const bool isCropped = std::ranges::any_of(
            summands, [](const Size& summand) { return summand.isProduct() && summand.coefficient() < 0; });
        return main == summands.end() || isCropped || (summands.size() == 2 && row.addend() < 0) ? row : *main;
    }

    CaseGuess& guess_;
    std::size_t axis_;
    Symbols::Axis& symbols_;
    std::vector<Cover> guards_;  ///< Tests that are there to keep the extra work-items of a rounded launch out.
    std::vector<Cover> tests_;   ///< Other limits of what the id goes into.
    std::vector<Cover> rows_;
    std::vector<Cover> windowRows_;     ///< What a window that starts at the id leaves of a row.
    std::optional<Size> sharedExtent_;  ///< What a loop covers of a buffer that the id indexes too.
    std::optional<Size> byGroup_;
    bool hasOpenUse_ = false;
    bool hasGlobalId_ = false;
    bool isRowIndex_ = false;
    bool isColumn_ = false;
    bool roundsUp_ = false;
    bool ignoresSize_ = false;
    std::optional<Cover> cover_;
};

}  // namespace

void guessLaunch(CaseGuess& guess) {
    guess.readLayouts();
    std::vector<AxisGuess> axes;
    axes.reserve(guess.dimensions);
    std::vector<std::string> reasons;
    for (std::size_t axis = 0; axis < guess.dimensions; ++axis) {
        AxisGuess& own = axes.emplace_back(guess, axis);
        if (!own.findInIndices()) {
            own.findByNames();
        }
        guess.extents.push_back(own.cover().extent);
        reasons.push_back(own.cover().reason);
    }
    const bool hasGroups = guess.needsGroups || std::ranges::any_of(axes, &AxisGuess::roundsUp);
    for (AxisGuess& axis : axes) {
        axis.apply(hasGroups);
    }
    std::fill(guess.symbols.axes.begin() + static_cast<std::ptrdiff_t>(axes.size()), guess.symbols.axes.end(),
              Symbols::Axis{});
    guess.globalReason = fmt::format("{}", fmt::join(reasons, "; "));
    if (!hasGroups) {
        std::erase_if(guess.params, [](const GuessedParam& param) { return param.role == ParamRole::Group; });
    }
}

}  // namespace clcheck::init
