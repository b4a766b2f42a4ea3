#include <fmt/format.h>

#include <algorithm>

#include "cases/write/toml_values.hpp"
#include "tools/init/guess/case_guess.hpp"

namespace clcheck::init {
namespace {

const Parameter& parameterOf(const CaseGuess& guess, int number) {
    return guess.kernel.parameters.at(static_cast<std::size_t>(number));
}

std::int64_t largestOfType(const CaseGuess& guess, const Contents& contents) {
    const ValueType& type = parameterOf(guess, contents.parameter).type;
    const Scalar scalar =
        type.element ? type.element->scalar : std::ranges::find(type.fields, contents.field, &Field::name)->type.scalar;
    return static_cast<std::int64_t>(std::min<Number>(rangeOf(scalar).high, INT32_MAX));
}

/// Calls `action` with each layout and dimension that the contents index, their term there, and its part that they are.
template <typename Action>
void forEachUse(const CaseGuess& guess, const Contents& contents, const Action& action) {
    for (const Layout& layout : guess.layouts) {
        for (const Dimension& dimension : layout.dimensions) {
            for (const Term& term : dimension.terms) {
                for (const Term& part : partsOf({term})) {
                    if (part.sort == Term::Sort::Loaded && part.contents == contents) {
                        action(layout, dimension, term, part);
                    }
                }
            }
        }
    }
}

/// Whether they say where plain stores go, so that equal ones would race.
bool scatters(const CaseGuess& guess, const Contents& contents) {
    bool found = false;
    forEachUse(guess, contents, [&](const Layout& layout, const Dimension&, const Term&, const Term&) {
        const OutlinedAccess& access = *layout.access;
        found = found || (access.parameter >= 0 && access.writes && !access.reads && !access.isAtomic);
    });
    return found;
}

/// Of the slowest dimension with this stride, as the accesses without loaded indices show it.
std::optional<Size> knownSize(const CaseGuess& guess, int parameter, const std::optional<Size>& stride) {
    for (const Layout* layout : guess.layoutsOf(parameter)) {
        const Dimension& slowest = layout->dimensions.front();
        const auto size = slowest.naturalSize(guess.group);
        if (size && isSettled(*size) && !slowest.terms.empty() && stride.value_or(slowest.stride) == slowest.stride) {
            return stride ? *size : *size * slowest.stride;
        }
    }
    return std::nullopt;
}

Size countOfIndices(CaseGuess& guess, const Contents& contents) {
    std::vector<Size> counts;
    std::string target;
    forEachUse(
        guess, contents, [&](const Layout& layout, const Dimension& dimension, const Term& term, const Term& part) {
            const OutlinedAccess& access = *layout.access;
            std::optional<Size> room = knownSize(guess, access.parameter, dimension.stride);
            if (term.isLimited) {
                room = (*term.high + 1) * term.stride;
            } else if (dimension.length != 0) {
                room = dimension.length;
            } else if (access.parameter < 0) {
                room = Size::quotient(static_cast<std::int64_t>(access.objectSize) / layout.granule, dimension.stride);
            }
            if (room && isSettled(*room) && part.stride.coefficient() > 0) {
                counts.push_back(Size::quotient(*room * part.divisor, part.stride));
            }
            target = access.parameter >= 0 ? parameterOf(guess, access.parameter).name : target;
        });
    if (!counts.empty()) {
        const Size least = *std::ranges::min_element(counts, {}, [](const Size& count) { return count.at(); });
        // A table of 255 is meant for all bytes, so the data must not spare it the last.
        return least.number() == largestOfType(guess, contents) ? least + 1 : least;
    }
    const auto own = scatters(guess, contents) ? knownSize(guess, contents.parameter, std::nullopt) : std::nullopt;
    if (own || largestOfType(guess, contents) <= UINT8_MAX || target.empty()) {
        return own.value_or(target.empty() ? 0 : largestOfType(guess, contents) + 1);
    }
    const std::string reason = fmt::format("the size of `{}`, which is indexed by data", target);
    const auto unused = guess.takeUnusedScalar({SizeName::Width, SizeName::Count}, reason);
    return unused ? *unused : guess.addParam(target + "_size", ParamRole::Size, reason);
}

/// One whose only size is this.
const Parameter* bufferOfSize(const CaseGuess& guess, const Contents& contents, const Size& size) {
    const Parameter* found = nullptr;
    forEachUse(guess, contents, [&](const Layout& layout, const Dimension&, const Term&, const Term&) {
        const auto buffer = guess.buffers.find(layout.access->parameter);
        if (found == nullptr && buffer != guess.buffers.end() && !layout.access->isLocal &&
            buffer->second.shape == std::vector{size}) {
            found = &parameterOf(guess, buffer->first);
        }
    });
    return found;
}

/// The keys of the pattern, and the reason. No keys where any value would do.
std::pair<std::string, std::string> patternOf(const CaseGuess& guess, const Contents& contents, ContentsUse use) {
    const std::int64_t typeLimit = largestOfType(guess, contents);
    const bool isNarrow = typeLimit <= UINT16_MAX;
    const Size own = guess.largest.at(contents);
    const Size largest =
        isNarrow && (own.number() || typeLimit <= UINT8_MAX) ? Size::extreme("min", own, typeLimit) : own;
    const std::string range = fmt::format("range = [0, {}]", tomlValueOf(largest));
    const Parameter* target =
        largest == own ? bufferOfSize(guess, contents, use == ContentsUse::Index ? own + 1 : own) : nullptr;
    if (use == ContentsUse::Size) {
        return {"fill = " + tomlValueOf(largest), "a size that the kernel loads"};
    }
    if (use == ContentsUse::Length) {
        return {range, "they start or end a loop"};
    }
    if (use == ContentsUse::Offsets) {
        return {target != nullptr ? fmt::format("fill = {{ offsets_into = {} }}", tomlString(target->name))
                                  : R"(fill = "sorted", )" + range,
                "a loop runs from one to the next"};
    }
    if (own == -1 || (largest == UINT8_MAX && typeLimit == UINT8_MAX && !scatters(guess, contents))) {
        return {};
    }
    if (scatters(guess, contents)) {
        return {R"(fill = "iota", )" + range, "places for stores, so they differ"};
    }
    return {target != nullptr && !own.number() ? fmt::format("fill = {{ indices_of = {} }}", tomlString(target->name))
                                               : range,
            "they serve as indices"};
}

}  // namespace

void guessLoadedValues(CaseGuess& guess) {
    guess.readLayouts();
    std::optional<Size> longest;
    const auto uses = guess.remarks.uses;
    for (const auto& [contents, use] : uses) {
        const std::string& name = parameterOf(guess, contents.parameter).name;
        if (use == ContentsUse::Size) {
            guess.largest[contents] =
                guess.addParam(contents.field.empty() ? name + "_value" : contents.field, ParamRole::Other, "");
        } else if (use == ContentsUse::Length) {
            longest = longest
                          ? longest
                          : guess.addParam("longest", ParamRole::Length, fmt::format("the most that `{}` holds", name));
            guess.largest[contents] = *longest;
        } else if (use == ContentsUse::Offsets) {
            const std::string reason = fmt::format("where the offsets in `{}` end", name);
            const auto unused = guess.takeUnusedScalar({SizeName::Count}, reason);
            guess.largest[contents] = unused ? *unused : guess.addParam("entries", ParamRole::Entries, reason);
            guess.param(guess.largest[contents].name())->role = ParamRole::Entries;
        }
    }
}

void guessLoadedIndices(CaseGuess& guess) {
    guess.readLayouts();
    for (const auto& [contents, use] : guess.remarks.uses) {
        if (use == ContentsUse::Index) {
            guess.largest[contents] = countOfIndices(guess, contents) - 1;
        }
    }
}

void guessContents(CaseGuess& guess, int parameter) {
    GuessedBuffer& buffer = guess.buffers.at(parameter);
    const ValueType& type = parameterOf(guess, parameter).type;
    std::vector<std::string> fields;
    for (const auto& [contents, use] : guess.remarks.uses) {
        const auto [keys, reason] =
            contents.parameter == parameter ? patternOf(guess, contents, use) : std::pair<std::string, std::string>{};
        if (!keys.empty()) {
            (contents.field.empty() ? buffer.contents : fields)
                .push_back(contents.field.empty() ? keys : fmt::format("{} = {{ {} }}", tomlKey(contents.field), keys));
            buffer.reason += buffer.reason.ends_with(reason) ? "" : (buffer.reason.empty() ? "" : "; ") + reason;
        }
    }
    const auto layouts = guess.layoutsOf(parameter);
    const bool isCounted =
        !layouts.empty() && std::ranges::all_of(layouts, [](const Layout* layout) { return layout->access->isAtomic; });
    // Over their whole range, nearly every sum of wide integers overflows.
    const bool hasWideIntegers =
        type.element ? !isFloating(type.element->scalar) && sizeOf(type.element->scalar) > 1 : type.size > 0;
    if (buffer.contents.empty() && buffer.role != Role::Out && (isCounted || hasWideIntegers)) {
        buffer.contents.emplace_back(isCounted ? "fill = 0" : "range = [1, 100]");
    }
    if (!fields.empty()) {
        buffer.contents.push_back(fmt::format("fields = {{ {} }}", fmt::join(fields, ", ")));
    }
}

}  // namespace clcheck::init
