#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cases/read/image_format.hpp"
#include "cases/read/toml_text.hpp"
#include "tools/init/launch_guess.hpp"
#include "tools/init/skeleton.hpp"

namespace clcheck {
namespace {

std::string quotedList(const std::vector<std::string>& expressions) {
    return fmt::format("[\"{}\"]", fmt::join(expressions, "\", \""));
}

class CaseDraft {
public:
    explicit CaseDraft(const SkeletonRequest& request) : request_(request), guess_(guessLaunch(request)) {
        for (const std::size_t side : guess_.fixedGroup) {
            group_.push_back(std::to_string(side));
        }
        group_.resize(guess_.dimensions, "group");
    }

    [[nodiscard]] std::string text() const {
        std::string text =
            "# Sizes and roles are guesses from the kernel's signature: make them what your program does.\n";
        text += fmt::format("source = {}\nkernel = {}\n", tomlString(request_.sourcePath),
                            tomlString(request_.kernel.name));
        text += request_.options.empty() ? "# options = \"-DTILE=16\"\n"
                                         : "options = " + tomlString(request_.options) + "\n";
        text += "\n# Until there is a reference, only the checks run. Write it, then take the # off the next line.\n";
        text += "# reference = " + tomlString(request_.referencePath) + "\n\n";
        text += launchSizes() + "\n" + params() + "\n";
        text +=
            "# One entry per parameter. A buffer's type is the one that the host uses; its role is in, out, inout or\n"
            "# scratch; its contents are random, unless you give fill, values or file.\n[args]\n";
        for (const auto& parameter : request_.kernel.parameters) {
            const bool isPlainName = parameter.name.find_first_not_of(bareKeyLetters) == std::string::npos;
            text += fmt::format("{} = {}\n", isPlainName ? parameter.name : tomlString(parameter.name),
                                entryFor(parameter));
        }
        return text;
    }

private:
    static constexpr std::string_view bareKeyLetters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

    /// A kernel that is not told the size cannot guard against a launch that is rounded up.
    [[nodiscard]] bool roundsUp() const { return !guess_.scalars.empty(); }

    [[nodiscard]] std::string launchSizes() const {
        auto global = guess_.axes;
        while (global.size() > guess_.dimensions) {
            global[global.size() - 2] += " * " + global.back();
            global.pop_back();
        }
        for (std::size_t axis = 0; axis < global.size() && roundsUp(); ++axis) {
            global[axis] = fmt::format("round_up({}, {})", global[axis], group_[axis]);
        }
        const std::string local = guess_.fixedGroup.empty() ? quotedList(group_) : formatShape(guess_.fixedGroup);
        return fmt::format("global = {}\n{}", quotedList(global), hasGroups() ? "local = " + local + "\n" : "");
    }

    [[nodiscard]] bool hasGroups() const {
        const auto& parameters = request_.kernel.parameters;
        return roundsUp() || !guess_.fixedGroup.empty() ||
               std::any_of(parameters.begin(), parameters.end(),
                           [](const auto& p) { return p.kind == ParameterKind::Local; });
    }

    [[nodiscard]] std::string params() const {
        std::string text =
            "# 'clcheck explore' tries other values. To limit them: n = { value = 64, range = [4, 512], "
            "multiple_of = 4 }\n[params]\n";
        const std::size_t count = guess_.axes.front() == "n" ? 1 : guess_.axes.size();
        for (std::size_t axis = 0; axis < count; ++axis) {
            const std::size_t usual = guess_.axes.size() == 1 ? 256 : std::array{64, 48, 16}[axis];
            const std::size_t side = axis < guess_.fixedGroup.size() ? guess_.fixedGroup[axis] : 1;
            text += fmt::format("{} = {}\n", guess_.axes[axis], (usual + side - 1) / side * side);
        }
        if (hasGroups() && guess_.fixedGroup.empty()) {
            text += fmt::format("group = {}\n", std::array{64, 8, 4}[guess_.dimensions - 1]);
        }
        return text;
    }

    [[nodiscard]] std::string shapeOfRank(std::size_t rank) const {
        auto axes = guess_.axes;
        axes.resize(rank, rank > 1 && axes.size() == 1 ? axes.front() : "2");
        return rank == 1 ? tomlString(axes.front()) : quotedList({axes.rbegin(), axes.rend()});
    }

    [[nodiscard]] std::string bufferEntry(const Parameter& parameter) const {
        const bool isImage = parameter.kind == ParameterKind::Image;
        const auto type = isImage ? guessPixel(request_, parameter) : parameter.type.element;
        const Role role = guessRole(parameter);
        std::string entry = type ? fmt::format("type = \"{}\", ", type->name()) : "";
        entry += "shape = " + shapeOfRank(isImage ? imageRank(parameter.type.spelling) : guess_.axes.size());
        if (role != Role::In) {
            entry += role == Role::Out ? R"(, role = "out")" : R"(, role = "inout")";
        }
        // Over their whole range, nearly every sum of wide integers overflows.
        const bool hasWideIntegers =
            type ? !isFloating(type->scalar) && sizeOf(type->scalar) > 2 : parameter.type.size > 0;
        if (role != Role::Out && hasWideIntegers) {
            entry += ", range = [1, 100]";
        }
        return "{ " + entry + " }";
    }

    [[nodiscard]] std::string valueEntry(const Parameter& parameter) const {
        if (const auto size = guess_.scalars.find(parameter.name); size != guess_.scalars.end()) {
            return tomlString(size->second);
        }
        const auto sample = [](ElementType type) { return isFloating(type.scalar) ? "0.5" : "1"; };
        if (parameter.type.element) {
            return sample(*parameter.type.element);
        }
        std::vector<std::string> fields;
        for (const auto& field : parameter.type.fields) {
            const bool isPlainName = field.name.find_first_not_of(bareKeyLetters) == std::string::npos;
            fields.push_back((isPlainName ? field.name : tomlString(field.name)) + " = " + sample(field.type));
        }
        return fmt::format("{{ value = {{ {} }} }}", fmt::join(fields, ", "));
    }

    [[nodiscard]] std::string entryFor(const Parameter& parameter) const {
        switch (parameter.kind) {
            case ParameterKind::Value:
                return valueEntry(parameter);
            case ParameterKind::Buffer:
            case ParameterKind::Image:
                return bufferEntry(parameter);
            case ParameterKind::Local:
                return fmt::format("{{ local = \"{} * {}\" }}  # bytes", fmt::join(group_, " * "),
                                   std::max<std::size_t>(parameter.type.size, 1));
            case ParameterKind::Sampler:
                return R"({ sampler = { normalized = false, addressing = "clamp_to_edge", filter = "nearest" } })";
            default:
                throw Error(fmt::format("a case cannot pass the `{}` {}", parameter.type.spelling, parameter.name));
        }
    }

    const SkeletonRequest& request_;
    LaunchGuess guess_;
    std::vector<std::string> group_;
};

}  // namespace

std::string caseSkeleton(const SkeletonRequest& request) {
    return CaseDraft(request).text();
}

}  // namespace clcheck
