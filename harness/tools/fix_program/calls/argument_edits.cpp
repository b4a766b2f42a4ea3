// A kernel's arguments: in another order, or another buffer, value, type or size.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/fix_program/calls/call_editor.hpp"

namespace clcheck::fix {
namespace {

/// Of the call that gave the argument, or of the launch if none did.
const std::string& siteOfArgument(const SeenCall& launch, std::size_t index) {
    return launch.arguments[index].kind == ArgumentKind::Unset ? launch.site : launch.arguments[index].site;
}

bool suits(const SeenArgument& argument, const Parameter& parameter) {
    switch (parameter.kind) {
        case ParameterKind::Value:
            return argument.kind == ArgumentKind::Value && argument.size == parameter.type.size;
        case ParameterKind::Local:
            return argument.kind == ArgumentKind::Local;
        case ParameterKind::Buffer:
        case ParameterKind::Image:
            return argument.kind == ArgumentKind::Memory || argument.kind == ArgumentKind::Shared;
        default:
            return argument.kind == ArgumentKind::Value;
    }
}

/// The edits of some of the arguments of a group of launches.
class ArgumentEdits {
public:
    ArgumentEdits(CallEditor& editor, const CallGroup& group)
        : editor_(editor), group_(group), launch_(group.first()), signature_(editor.sources.signatureOf(launch_)) {}

    void editOne(std::size_t index) {
        const SeenArgument& argument = launch_.arguments[index];
        const Parameter* parameter = signature_ == nullptr ? nullptr : &signature_->parameters[index];
        const bool wantsMemory = parameter != nullptr &&
                                 (parameter->kind == ParameterKind::Buffer || parameter->kind == ParameterKind::Image);
        if (argument.kind == ArgumentKind::Memory || (wantsMemory && argument.kind != ArgumentKind::Shared)) {
            rebind(index);
        } else if (argument.kind == ArgumentKind::Local) {
            resizeLocal(index);
        } else if (parameter != nullptr && parameter->kind == ParameterKind::Value && parameter->type.element &&
                   parameter->type.element->lanes == 1 && parameter->type.element->scalar != Scalar::Half) {
            convert(index, parameter->type.element->scalar);
            revalue(index, parameter->type.element->scalar);
        }
    }

    void editTwo(std::size_t one, std::size_t other) {
        const bool areMisplaced = !fits(one, one) || !fits(other, other);
        if (fits(one, other) && fits(other, one)) {
            const bool areAlike = signature_ == nullptr || signature_->parameters[one].type.element ==
                                                               signature_->parameters[other].type.element;
            offer({take(one, other), take(other, one)}, areMisplaced ? 4 : (areAlike ? 10 : 13),
                  fmt::format("swap the arguments for {} and {}", nameOf(one), nameOf(other)));
        }
        if (launch_.arguments[one].kind != ArgumentKind::Memory ||
            launch_.arguments[other].kind != ArgumentKind::Memory) {
            return;
        }
        for (const std::uint64_t first : idleMemoryLike(one)) {
            for (const std::uint64_t second : idleMemoryLike(other)) {
                if (first != second) {
                    offer({bind(one, first), bind(other, second)}, 13,
                          fmt::format("pass {} for {}, and {} for {}", editor_.nameOfMemory(first), nameOf(one),
                                      editor_.nameOfMemory(second), nameOf(other)));
                }
            }
        }
    }

    /// As after a parameter was added or moved, and the host was not told.
    void move(std::size_t from, std::size_t to) {
        std::vector<ArgumentEdit> edits{take(to, from)};
        for (std::size_t index = std::min(from, to); index < std::max(from, to); ++index) {
            edits.push_back(from < to ? take(index, index + 1) : take(index + 1, index));
        }
        const bool isMisplaced = std::ranges::any_of(edits, [&](auto& edit) { return !fits(edit.index, edit.index); });
        if (std::ranges::all_of(edits, [&](const ArgumentEdit& edit) { return fits(edit.other, edit.index); })) {
            offer(edits, isMisplaced ? 5 : 22,
                  fmt::format("move the argument that {} gets to {}, and let those between move up", nameOf(from),
                              nameOf(to)));
        }
    }

private:
    [[nodiscard]] bool fits(std::size_t argument, std::size_t parameter) const {
        const SeenArgument& given = launch_.arguments[argument];
        const SeenArgument& usual = launch_.arguments[parameter];
        return signature_ != nullptr ? suits(given, signature_->parameters[parameter])
                                     : given.kind == usual.kind && given.size == usual.size;
    }

    [[nodiscard]] std::string nameOf(std::size_t index) const {
        return signature_ == nullptr ? fmt::format("parameter {}", index)
                                     : "`" + signature_->parameters[index].name + "`";
    }

    static ArgumentEdit take(std::size_t index, std::size_t from) {
        return {.index = index, .action = ArgumentAction::Take, .other = from};
    }

    static ArgumentEdit bind(std::size_t index, std::uint64_t memory) {
        return {.index = index, .action = ArgumentAction::Bind, .other = memory};
    }

    /// Those of the argument's size that the kernel is never given.
    [[nodiscard]] std::vector<std::uint64_t> idleMemoryLike(std::size_t index) const {
        const std::uint64_t own = launch_.arguments[index].memory;
        std::vector<std::uint64_t> others = editor_.otherMemory(own, launch_);
        std::erase_if(others, [&](std::uint64_t other) {
            return editor_.sizeOfMemory(other) != editor_.sizeOfMemory(own) ||
                   std::ranges::any_of(editor_.calls, [&](const SeenCall& call) {
                       return std::ranges::count(call.arguments, other, &SeenArgument::memory) != 0;
                   });
        });
        others.resize(std::min<std::size_t>(others.size(), 4));
        return others;
    }

    void offer(std::vector<ArgumentEdit> edits, int cost, const std::string& message, CallPart part = CallPart::Any) {
        ProgramEdit edit{.message = fmt::format("in the arguments of `{}`, {}", launch_.kernel, message),
                         .cost = cost,
                         .launchSite = launch_.site,
                         .part = part,
                         .isInCallee = group_.isInCallee};
        std::string effect;
        for (ArgumentEdit& one : edits) {
            one.kernel = launch_.kernel;
            one.sites = group_.sites;
            effect +=
                one.action == ArgumentAction::Clear ? fmt::format("{}{}", one.index, fmt::join(one.sites, "")) : "";
            for (const SeenCall* call : group_.calls) {
                edit.sites.push_back(siteOfArgument(*call, one.index));
            }
        }
        for (const SeenCall* call : group_.calls) {
            const std::vector<SeenArgument> arguments = applied(edits, *call);
            for (std::size_t index = 0; index < arguments.size(); ++index) {
                if (const std::string value = valueOf(arguments[index]); value != valueOf(call->arguments[index])) {
                    effect += fmt::format("{} argument {}: {};", call - editor_.calls.data(), index, value);
                }
            }
        }
        edit.plan.arguments = std::move(edits);
        if (!effect.empty()) {
            editor_.add(std::move(edit), effect);
        }
    }

    static std::string valueOf(const SeenArgument& argument) {
        return argument.memory != 0 ? fmt::format("memory {}", argument.memory)
                                    : fmt::format("{} {}", argument.size, argument.bytes);
    }

    void rebind(std::size_t index) {
        const std::uint64_t own = launch_.arguments[index].memory;
        for (const std::uint64_t other : editor_.otherMemory(own, launch_)) {
            const bool isBound = std::ranges::count(launch_.arguments, other, &SeenArgument::memory) != 0;
            const bool isAlike = own == 0 || editor_.sizeOfMemory(other) == editor_.sizeOfMemory(own);
            offer({bind(index, other)}, 10 + (isBound ? 4 : 0) + (isAlike ? 0 : 8),
                  fmt::format("pass {} for {}", editor_.nameOfMemory(other), nameOf(index)));
        }
        const Parameter* parameter = signature_ == nullptr ? nullptr : &signature_->parameters[index];
        if (parameter == nullptr || (parameter->isWritten && parameter->kind == ParameterKind::Buffer)) {
            offer({{.index = index, .action = ArgumentAction::Clear}}, 16,
                  fmt::format("fill the buffer for {} with zeros before each launch", nameOf(index)));
        }
    }

    void resizeLocal(std::size_t index) {
        for (const auto& [factor, cost] : usualFactors) {
            const std::uint64_t size = launch_.arguments[index].size;
            offer({{.index = index, .action = ArgumentAction::Compute, .times = static_cast<double>(factor)}},
                  10 + cost, fmt::format("give {} {} bytes, not {}", nameOf(index), factor * size, size),
                  CallPart::ByteCount);
        }
    }

    /// The host has passed a number of another type.
    void convert(std::size_t index, Scalar wanted) {
        const SeenArgument& argument = launch_.arguments[index];
        for (const Scalar given :
             {Scalar::Int, Scalar::Float, Scalar::Long, Scalar::Double, Scalar::Short, Scalar::UChar}) {
            if (sizeOf(given) != argument.bytes.size()) {
                continue;
            }
            // The bits of a usual number make an unusual one of the other sort.
            const long double value = numberIn(argument.bytes, given);
            const bool isUsual =
                value == 0 || (std::abs(value) > 1e-20L && std::abs(value) < (isFloating(given) ? 1e20L : 1e8L));
            if (isUsual) {
                offer({{.index = index, .action = ArgumentAction::Compute, .givenType = given, .wantedType = wanted}},
                      6,
                      fmt::format("pass {} for {} as `{}`, not as `{}`", static_cast<double>(value), nameOf(index),
                                  clcheck::nameOf(wanted), clcheck::nameOf(given)),
                      CallPart::Value);
            }
        }
    }

    void revalue(std::size_t index, Scalar type) {
        const SeenArgument& argument = launch_.arguments[index];
        const bool isSet = argument.kind != ArgumentKind::Unset;
        if (isSet && argument.bytes.size() != sizeOf(type)) {
            return;
        }
        const auto shown = [&](const std::string& bytes) {
            const long double value = numberIn(bytes, type);
            return type == Scalar::Float ? fmt::format("{}", static_cast<float>(value))
                                         : fmt::format("{}", static_cast<double>(value));
        };
        const auto compute = [&](double times, double plus, int cost, const std::string& reason = {}) {
            const ArgumentEdit edit{launch_.kernel, {}, index, ArgumentAction::Compute, 0, type, type, times, plus};
            offer({edit}, isSet ? cost : cost - 10,
                  fmt::format("pass {} for {}, {}{}", shown(applied({edit}, launch_)[index].bytes), nameOf(index),
                              isSet ? "not " + shown(argument.bytes) : "which gets none",
                              reason.empty() ? "" : ": " + reason),
                  CallPart::Value);
        };
        compute(0, 0, 19);
        compute(0, 1, 18);
        for (const auto& [value, name] : editor_.sizesAround(launch_)) {
            compute(0, static_cast<double>(value), isFloating(type) ? 24 : 13, "the same as " + name);
        }
        for (std::size_t axis = 0; axis < 3 && !isFloating(type); ++axis) {
            compute(0, static_cast<double>(launch_.fields[along(CallField::Extent0, axis)]), 20);
            compute(0, static_cast<double>(launch_.fields[along(CallField::Group0, axis)]), 22);
        }
        if (!isSet) {
            return;
        }
        compute(1, 1, isFloating(type) ? 24 : 13);
        compute(1, -1, isFloating(type) ? 24 : 13);
        compute(-1, 0, isFloating(type) ? 16 : 26);
        for (const auto& [factor, cost] : usualFactors) {
            compute(static_cast<double>(factor), 0, 14 + cost, fmt::format("multiply it by {}", factor));
            compute(1 / static_cast<double>(factor), 0, 14 + cost, fmt::format("divide it by {}", factor));
        }
        if (const auto own = static_cast<double>(numberIn(argument.bytes, type)); isFloating(type) && own != 0) {
            compute(0, 1 / own, 18, "its reciprocal");
            compute(own, 0, 24, "its square");
        }
    }

    CallEditor& editor_;
    const CallGroup& group_;
    const SeenCall& launch_;
    const KernelSignature* signature_;
};

}  // namespace

void proposeArgumentEdits(CallEditor& editor) {
    constexpr std::size_t farthestApart = 8;
    std::map<std::string, std::size_t> counts;
    for (const SeenCall& call : editor.calls) {
        counts.emplace(call.kernel, call.arguments.size());
    }
    for (const auto& kernel : counts) {
        const auto groupsFor = [&](const std::vector<std::size_t>& indices) {
            return editor.groups([&](const SeenCall& call) {
                std::vector<std::string> sites;
                if (call.kernel == kernel.first && call.arguments.size() == kernel.second) {
                    std::ranges::transform(indices, std::back_inserter(sites),
                                           [&](std::size_t index) { return siteOfArgument(call, index); });
                }
                return sites;
            });
        };
        for (std::size_t one = 0; one < kernel.second; ++one) {
            for (const CallGroup& group : groupsFor({one})) {
                ArgumentEdits(editor, group).editOne(one);
            }
            std::vector between{one};
            for (std::size_t other = one + 1; other < std::min(kernel.second, one + farthestApart); ++other) {
                for (const CallGroup& group : groupsFor({one, other})) {
                    ArgumentEdits(editor, group).editTwo(one, other);
                }
                between.push_back(other);
                for (const CallGroup& group : groupsFor(between)) {
                    ArgumentEdits(editor, group).move(one, other);
                    ArgumentEdits(editor, group).move(other, one);
                }
            }
        }
    }
}

}  // namespace clcheck::fix
