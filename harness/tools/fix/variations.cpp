#include "tools/fix/variations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "cases/read/match_arguments.hpp"
#include "tools/fix/ask_instrumenter.hpp"
#include "tools/fix/ask_worker.hpp"
#include "tools/fix/references.hpp"
#include "tools/run/execute_job.hpp"

namespace clcheck::fix {
namespace {

using Numbers = std::vector<Number>;

/// Two values near one, the safer first. They keep its sign, and keep it whole, odd, even or a power of two.
Number neighbourOf(Number value, bool isSecond) {
    const Number size = std::abs(value);
    if (size != std::floor(size) || size > 0x1p53L) {
        return std::isfinite(value)
                   ? std::stod(fmt::format("{:.6g}", static_cast<double>(value * (isSecond ? 1.375L : 0.625L))))
                   : value;
    }
    if (size < 2) {
        return isSecond ? (value < 0 ? -3 : 3) : (value == 0 ? 1 : 2 * value);
    }
    if (std::has_single_bit(static_cast<std::uint64_t>(size))) {
        return isSecond ? 2 * value : value / 2;
    }
    return value + std::copysign(2.0L, value) * (isSecond ? 1 : -1);
}

std::string tomlNumber(Number number) {
    const bool isWhole = number == std::floor(number) && std::abs(number) < 0x1p63L;
    return isWhole ? std::to_string(static_cast<std::int64_t>(number)) : fmt::format("{}", static_cast<double>(number));
}

/// Neighbouring numbers go different ways, so that equal ones part. A kernel may rely on the order of a table.
std::string changedNumbers(Numbers numbers, bool isList, std::size_t& turn) {
    const bool isTable =
        isList && numbers.size() > 2 && numbers.front() < numbers.back() && std::ranges::is_sorted(numbers);
    for (Number& number : numbers) {
        number = neighbourOf(number, turn++ % 2 == 1);
    }
    if (isTable) {
        std::ranges::sort(numbers);
    }
    std::vector<std::string> texts;
    std::ranges::transform(numbers, std::back_inserter(texts), tomlNumber);
    return isList || texts.size() > 1 ? fmt::format("[{}]", fmt::join(texts, ", ")) : texts.front();
}

/// As TOML. Empty for contents that the case does not spell out in numbers.
std::string changedContents(const Contents& contents, bool isList, std::size_t turn) {
    if (const auto* numbers = std::get_if<Numbers>(&contents.source)) {
        return changedNumbers(*numbers, isList, turn);
    }
    const auto* records = std::get_if<std::vector<Record>>(&contents.source);
    if (records == nullptr) {
        return {};
    }
    std::vector<std::string> tables;
    for (const Record& record : *records) {
        std::vector<std::string> fields;
        for (const auto& [name, numbers] : record) {
            fields.push_back(fmt::format("{} = {}", name, changedNumbers(numbers, false, turn)));
        }
        tables.push_back(fmt::format("{{ {} }}", fmt::join(fields, ", ")));
    }
    return fmt::format("[{}]", fmt::join(tables, ", "));
}

/// Null for an argument that brings no values of its own.
const Contents* contentsOf(const ArgumentSpec& argument) {
    if (const auto* value = std::get_if<ValueSpec>(&argument.form)) {
        return &value->contents;
    }
    const auto* buffer = std::get_if<BufferSpec>(&argument.form);
    return buffer != nullptr && buffer->contents && (buffer->role == Role::In || buffer->role == Role::InOut)
               ? &*buffer->contents
               : nullptr;
}

/// Of buffers and launches. 1 is the size of too much to mean anything.
std::set<Number> sizesIn(const Variant& variant) {
    std::set<Number> sizes;
    const auto add = [&](const Shape& shape) {
        Number volume = 1;
        for (const std::size_t size : shape) {
            sizes.insert({static_cast<Number>(size), volume *= size});
        }
    };
    for (const ArgumentSpec& argument : variant.arguments) {
        if (const auto* buffer = std::get_if<BufferSpec>(&argument.form)) {
            add(buffer->shape.empty() ? Shape{numbersIn(argument).size()} : buffer->shape);
            add({buffer->pitch});
        }
    }
    for (const LaunchSpec& launch : variant.launches) {
        add(launch.global);
        add(launch.local);
    }
    sizes.erase(sizes.begin(), sizes.upper_bound(1));
    return sizes;
}

class VariationLister {
public:
    VariationLister(const Subject& subject, const Overrides& base, const std::vector<Overrides>& explored)
        : subject_(subject), base_(base), own_(subject.file.instantiate(subject.id, base)) {
        for (const Overrides& input : explored) {
            others_.push_back(subject.file.instantiate(subject.id, input));
        }
    }

    std::vector<Variation> list() {
        for (std::size_t index = 0; index < own_.params.size(); ++index) {
            const Param& param = own_.params[index];
            const auto keepsIt = [&](const Variant& other) { return other.params[index].value == param.value; };
            if (param.isFree && !subject_.given.params.contains(param.name) && std::ranges::all_of(others_, keepsIt)) {
                varyParam(param);
            }
        }
        std::ranges::for_each(own_.arguments, [&](const ArgumentSpec& argument) { varyArgument(argument); });
        return std::move(variations_);
    }

private:
    std::optional<Variant> add(Variation variation, const std::string& setting, const std::string& value) try {
        variation.input.params[setting] = value;
        Variant changed = subject_.file.instantiate(subject_.id, variation.input);
        variations_.push_back(std::move(variation));
        return changed;
    } catch (const Error&) {
        return std::nullopt;
    }

    void varyParam(const Param& param) {
        const auto value = static_cast<Number>(param.value);
        for (const bool isSecond : {false, true}) {
            if (auto changed = add({param.name, base_, isFixedSize(value)}, param.name,
                                   tomlNumber(neighbourOf(value, isSecond)))) {
                others_.push_back(std::move(*changed));
            }
        }
    }

    [[nodiscard]] bool isFixedSize(Number number) const {
        const auto hasIt = [&](const Variant& variant) { return sizesIn(variant).contains(number); };
        return hasIt(own_) && std::ranges::all_of(others_, hasIt);
    }

    void varyArgument(const ArgumentSpec& argument) {
        const Numbers numbers = numbersIn(argument);
        const auto in = [](const Variant& variant, const ArgumentSpec& named) {
            return numbersIn(*findArgument(variant.arguments, named.name));
        };
        const auto isCounterpart = [&](const ArgumentSpec& counterpart) {
            return &counterpart != &argument && numbersIn(counterpart) == numbers &&
                   std::ranges::all_of(
                       others_, [&](const Variant& other) { return in(other, counterpart) == in(other, argument); });
        };
        const bool varies =
            std::ranges::any_of(others_, [&](const Variant& other) { return in(other, argument) != numbers; });
        if (numbers.empty() || (varies && std::ranges::none_of(own_.arguments, isCounterpart))) {
            return;
        }
        const bool isData = std::holds_alternative<BufferSpec>(argument.form);
        const bool isTied =
            varies || (!isData && std::ranges::any_of(numbers, [&](Number number) { return isFixedSize(number); }));
        for (const std::size_t turn : {0, 1}) {
            const auto value =
                numbers.size() == 1 ? std::optional(neighbourOf(numbers.front(), turn == 1)) : std::nullopt;
            add({argument.name, base_, isTied, varies, false, isData, value}, argumentSetting(argument.name),
                changedContents(*contentsOf(argument), isData, turn));
        }
    }

    const Subject& subject_;
    const Overrides& base_;
    Variant own_;
    std::vector<Variant> others_;
    std::vector<Variation> variations_;
};

/// What the reference gives for one buffer.
struct Expected {
    std::string bytes;
    std::string start;  ///< What the buffer held before.
    std::size_t elementSize = 1;

    bool operator==(const Expected& other) const { return bytes == other.bytes; }
};

bool endsAfter(Number count, const Expected& changed, const Expected& own) {
    const Number size = count * static_cast<Number>(own.elementSize);
    if (count < 1 || count != std::floor(count) || size >= static_cast<Number>(changed.bytes.size())) {
        return false;
    }
    const std::string_view head = std::string_view(changed.bytes).substr(0, static_cast<std::size_t>(size));
    const std::string_view tail = std::string_view(changed.bytes).substr(head.size());
    const bool isBlank = tail.substr(own.elementSize) == tail.substr(0, tail.size() - own.elementSize);
    return changed != own && own.bytes.starts_with(head) && (isBlank || changed.start.ends_with(tail));
}

enum Answer : char { Ignored = '0', Followed, Ends };

/// An Answer for each variation. The first variant is what they differ from.
std::string compareReferences(const std::vector<Variant>& variants, const std::vector<Variation>& variations,
                              const Subject& subject) {
    enterCaseFolder(variants.front().directory);
    References references(variants, subject.run);
    const DeviceSession session(subject.device.index);
    const ParsedVariant parsed(variants.front(), session);
    const auto outputsOf = [&](std::size_t input) -> std::vector<Expected> {
        const Variant& variant = variants[input];
        try {
            // A param may change how often launches are repeated.
            const std::vector<KernelSignature> signatures = variant.launches.size() == parsed.signatures.size()
                                                                ? parsed.signatures
                                                                : ParsedVariant(variant, session).signatures;
            Recording recording = makeRecording(variant, signatures, session.info.largestBuffer);
            const bool hasFailed = !references.answer(input, session, recording);
            const auto asText = [](const auto& bytes) {
                return std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
            };
            std::vector<Expected> outputs;
            for (const RecordedBuffer& buffer : recording.buffers) {
                if (!hasFailed && !buffer.expected.empty()) {
                    outputs.push_back({asText(buffer.expected), asText(buffer.contents.bytes), buffer.element.size});
                }
            }
            return outputs;
        } catch (const Error&) {
            return {};
        }
    };
    const std::vector<Expected> own = outputsOf(0);
    std::string answers;
    for (std::size_t index = 1; index < variants.size(); ++index) {
        const std::vector<Expected> outputs = outputsOf(index);
        const auto ends = [&](const Expected& changed, const Expected& before) {
            return endsAfter(variations[index - 1].value.value_or(0), changed, before);
        };
        if (own.empty() || outputs.empty() || outputs == own) {
            answers.push_back(Ignored);
        } else {
            answers.push_back(std::ranges::equal(outputs, own, ends) ? Ends : Followed);
        }
    }
    return answers;
}

}  // namespace

std::vector<Number> numbersIn(const ArgumentSpec& argument) {
    const Contents* contents = contentsOf(argument);
    if (const auto* numbers = contents == nullptr ? nullptr : std::get_if<Numbers>(&contents->source)) {
        return *numbers;
    }
    Numbers all;
    if (const auto* records = contents == nullptr ? nullptr : std::get_if<std::vector<Record>>(&contents->source)) {
        for (const Record& record : *records) {
            for (const auto& field : record) {
                all.insert(all.end(), field.second.begin(), field.second.end());
            }
        }
    }
    return all;
}

std::vector<Variation> listVariations(const Subject& subject, const Overrides& base,
                                      const std::vector<Overrides>& explored) {
    return VariationLister(subject, base, explored).list();
}

void askReference(const Subject& subject, const Overrides& base, std::vector<Variation>& variations) {
    if (variations.empty()) {
        return;
    }
    std::vector<Variant> variants{subject.file.instantiate(subject.id, base)};
    for (const Variation& variation : variations) {
        variants.push_back(subject.file.instantiate(subject.id, variation.input));
    }
    const std::string answers = askWorker(subject, "running the reference with other scalars", [&] {
                                    return compareReferences(variants, variations, subject);
                                }).value_or("");
    for (std::size_t index = 0; index < answers.size(); ++index) {
        variations[index].isFollowed = answers[index] != Ignored;
        variations[index].endsReference = answers[index] == Ends;
    }
}

}  // namespace clcheck::fix
