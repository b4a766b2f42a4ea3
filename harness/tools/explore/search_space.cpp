#include "tools/explore/search_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clcheck {
namespace {

template <typename Predicate>
std::vector<const BufferSpec*> buffersWhere(const Variant& variant, const Predicate& predicate) {
    std::vector<const BufferSpec*> buffers;
    for (const auto& argument : variant.arguments) {
        if (const auto* buffer = std::get_if<BufferSpec>(&argument.form); buffer != nullptr && predicate(*buffer)) {
            buffers.push_back(buffer);
        }
    }
    return buffers;
}

bool isSpeltOut(const BufferSpec& buffer) {
    return buffer.contents && !std::holds_alternative<Generated>(buffer.contents->source);
}

bool isGeneratedInput(const BufferSpec& buffer) {
    return (buffer.role == Role::In || buffer.role == Role::InOut) && !isSpeltOut(buffer);
}

bool followsSeed(const BufferSpec& buffer) {
    if (!isGeneratedInput(buffer) || !buffer.contents) {
        return isGeneratedInput(buffer);
    }
    const auto& [pattern, fields] = std::get<Generated>(buffer.contents->source);
    return !fields.empty() || (pattern.fill != Fill::Constant && pattern.fill != Fill::Iota);
}

std::vector<std::string> inputsFromFiles(const Variant& variant) {
    constexpr std::size_t mostNames = 8;
    std::vector<std::string> names;
    for (const ArgumentSpec& argument : variant.arguments) {
        const auto* buffer = std::get_if<BufferSpec>(&argument.form);
        if (buffer != nullptr && buffer->contents && std::holds_alternative<DataFile>(buffer->contents->source) &&
            names.size() <= mostNames) {
            names.push_back(names.size() < mostNames ? argument.name : "...");
        }
    }
    return names;
}

/// The sizes that can change without the data that the case spells out falling short.
std::vector<Shape> changeableSizes(const Variant& variant) {
    const bool hasSpeltOutData = !buffersWhere(variant, isSpeltOut).empty();
    std::vector<Shape> sizes;
    for (const BufferSpec* buffer :
         buffersWhere(variant, [&](const auto& b) { return !hasSpeltOutData || isGeneratedInput(b); })) {
        sizes.push_back(buffer->shape);
    }
    for (const auto& launch : variant.launches) {
        sizes.push_back(hasSpeltOutData ? Shape{} : launch.global);
    }
    return sizes;
}

std::vector<Shape> groupSizes(const Variant& variant) {
    std::vector<Shape> sizes;
    sizes.reserve(variant.launches.size());
    for (const auto& launch : variant.launches) {
        sizes.push_back(launch.local);
    }
    return sizes;
}

std::vector<std::int64_t> tellingSizes(std::int64_t own, const Variant& variant) {
    std::vector<std::int64_t> sizes{own - 1, 1, own + 1};
    for (const auto& group : groupSizes(variant)) {
        for (const std::size_t side : group) {
            const auto size = static_cast<std::int64_t>(std::min<std::size_t>(side, 1 << 20));
            sizes.insert(sizes.end(), {size + 1, size - 1, size});
        }
    }
    // Primes, and the neighbours of vector widths and of usual group sizes.
    sizes.insert(sizes.end(),
                 {2 * own,     own / 2, 7,   257, 2,   3, 5,  1025, 13, 17,  33,  4,   31,   65,   97,   9,    15,
                  2 * own + 1, 63,      127, 129, 255, 8, 16, 32,   64, 128, 256, 509, 1021, 1023, 1024, 4099, 65537});
    return sizes;
}

std::vector<std::int64_t> legalValuesNear(const Param& param, std::vector<std::int64_t> wanted) {
    const LegalValues& legal = param.legal;
    if (legal.low) {
        wanted.insert(wanted.begin(), {*legal.low, *legal.high});
    }
    wanted.insert(wanted.begin(), legal.choices.begin(), legal.choices.end());
    std::vector<std::int64_t> values;
    for (const std::int64_t near : wanted) {
        const auto value = nearestLegalValue(param, near);
        if (value && *value != param.value && std::ranges::count(values, *value) == 0) {
            values.push_back(*value);
        }
    }
    return values;
}

}  // namespace

std::int64_t SearchedParam::valueIn(const Overrides& input) const {
    const auto set = input.params.find(param.name);
    return set == input.params.end() ? param.value : std::stoll(set->second);
}

Overrides withParam(Overrides input, const SearchedParam& searched, std::int64_t value) {
    input.params[searched.param.name] = std::to_string(value);
    if (value == searched.param.value) {
        input.params.erase(searched.param.name);
    }
    return input;
}

std::optional<std::int64_t> nearestLegalValue(const Param& param, std::int64_t value) {
    const LegalValues& legal = param.legal;
    const std::int64_t down = value - value % legal.multipleOf;
    std::int64_t up = down;
    for (const std::int64_t near : {value, __builtin_add_overflow(down, legal.multipleOf, &up) ? down : up, down}) {
        if ((near > 0 || legal.low || !legal.choices.empty()) && legal.objectionTo(near).empty()) {
            return near;
        }
    }
    return std::nullopt;
}

SearchSpace::SearchSpace(const CaseFile& file, VariantId id, const Overrides& given)
    : file_(file), id_(std::move(id)), given_(given), original_(file.instantiate(id_, given)) {
    const auto hasExpected = [](const Variant& variant) {
        return !buffersWhere(variant, [](const BufferSpec& b) { return b.expected.has_value(); }).empty();
    };
    dropsExpected_ =
        original_.reference.empty() &&
        (hasExpected(original_) || (original_.referenceVariant && hasExpected(*original_.referenceVariant)));
    refills_ = !buffersWhere(original_, [](const BufferSpec& b) { return b.hasRefill; }).empty();
    const Variant started = refills_ ? file.instantiate(id_, start()) : original_;
    variesData_ = !buffersWhere(started, followsSeed).empty();
    if (original_.launches.size() == 1 && given.local.empty()) {
        fixedGroup_ = original_.launches.front().local;
        variesGroups_ = fixedGroup_.empty();
    }
    for (const auto& param : original_.params) {
        if (param.isFree && !given.params.contains(param.name)) {
            survey(param, started);
        }
    }
    if (original_.params.empty()) {
        remarks_.emplace_back("the case has no [params], so its sizes stay as they are");
    }
    if (const auto names = inputsFromFiles(started); isCapture() && !names.empty()) {
        remarks_.push_back(fmt::format(
            "the contents of {} stay as they are; to vary them, say what is legal: refill = {{ range = [LOW, HIGH] }}",
            fmt::join(names, ", ")));
    }
    if (!original_.hasReference()) {
        remarks_.emplace_back("without a reference, other inputs are judged by the checks alone");
    }
}

/// A param shows what it is for by what changes with it.
void SearchSpace::survey(const Param& param, const Variant& started) {
    const std::int64_t own = std::clamp<std::int64_t>(param.value, -(1LL << 40), 1LL << 40);
    bool isSize = false;
    bool isGroupSize = false;
    for (const std::int64_t value : legalValuesNear(param, {2 * own, own / 2, own + 1024})) {
        Overrides probe = start();
        probe.ignoresConstraints = true;
        probe.params[param.name] = std::to_string(value);
        try {
            const Variant changed = file_.instantiate(id_, probe);
            isSize = isSize || changeableSizes(changed) != changeableSizes(started);
            isGroupSize = isGroupSize || groupSizes(changed) != groupSizes(original_);
        } catch (const Error&) {
            continue;  // Another value will tell.
        }
    }
    if (isGroupSize) {
        fixedGroup_.clear();
        params_.push_back(
            {param, false, legalValuesNear(param, {own / 2, 2 * own, 1, 4, 8, 16, 32, 64, 128, 256, 2}), true});
    } else if (isSize || param.legal.isStated()) {
        params_.push_back({param, isSize, legalValuesNear(param, tellingSizes(own, original_))});
    } else {
        remarks_.push_back(
            fmt::format("{0} stays at {1}; to search it, say what is legal: {0} = {{ value = {1}, "
                        "range = [LOW, HIGH] }}",
                        param.name, param.value));
    }
    std::erase_if(params_, [](const SearchedParam& searched) { return searched.values.empty(); });
}

bool SearchSpace::isSmall() const {
    constexpr double fewInputs = 256;
    double inputs = 1;
    for (const SearchedParam& searched : params_) {
        const LegalValues& legal = searched.param.legal;
        if (searched.isGroupSize || !legal.choices.empty() || (legal.powerOfTwo && legal.low)) {
            inputs *= static_cast<double>(searched.values.size() + 1);
        } else {
            inputs *= !legal.low ? HUGE_VAL
                                 : (static_cast<double>(*legal.high) - static_cast<double>(*legal.low)) /
                                           static_cast<double>(legal.multipleOf) +
                                       1;
        }
    }
    return inputs <= fewInputs;
}

bool SearchSpace::isCapture() const {
    return original_.title.starts_with("Launch") && original_.title.find(", captured on ") != std::string::npos;
}

Overrides SearchSpace::start() const {
    Overrides overrides = given_;
    overrides.ignoreExpected = overrides.ignoreExpected || dropsExpected_;
    overrides.refill = overrides.refill || refills_;
    return overrides;
}

std::optional<Variant> SearchSpace::instantiate(const Overrides& trial) const {
    try {
        Variant variant = file_.instantiate(id_, trial);
        for (const auto& launch : variant.launches) {
            for (std::size_t axis = 0; axis < launch.local.size(); ++axis) {
                if (launch.global[axis] % launch.local[axis] != 0) {
                    return std::nullopt;
                }
            }
        }
        return variant;
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace clcheck
