#include "intercept/launch/verdict_memo.hpp"

namespace clcheck::layer {
namespace {

void append(std::string& key, const auto& plain) {
    key.append(reinterpret_cast<const char*>(&plain), sizeof plain);
}

void appendMemory(std::string& key, const host::Launch& launch, const host::Memory& memory) {
    const auto first = std::ranges::find_if(launch.arguments, [&](const host::LaunchArgument& other) {
        return other.memory && other.memory->storage == memory.storage;
    });
    append(key, Triple{memory.span.size(), static_cast<std::size_t>(first - launch.arguments.begin()),
                       memory.span.begin - first->memory->span.begin});
    if (memory.image) {
        append(key, memory.image->pixels);
        append(key, memory.image->format);
    }
}

bool appendSampler(std::string& key, cl_sampler sampler) {
    for (const cl_sampler_info mode :
         {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE}) {
        cl_uint value = 0;
        if (clGetSamplerInfo(sampler, mode, sizeof value, &value, nullptr) != CL_SUCCESS) {
            return false;
        }
        append(key, value);
    }
    return true;
}

std::size_t spansIn(const RememberedVerdict& verdict) {
    std::size_t spans = 0;
    for (const TouchedMemory& part : verdict.footprints) {
        spans += part.spans.size();
    }
    for (const RememberedVerdict::Argument& argument : verdict.arguments) {
        for (const auto part : {&proof::Reach::needed, &proof::Reach::written, &proof::Reach::writable}) {
            spans += argument.reach && ((*argument.reach).*part).rows() == nullptr
                         ? ((*argument.reach).*part).spanCount()
                         : 0;
        }
    }
    return spans;
}

}  // namespace

std::string VerdictMemo::keyOf(const Question& question) const {
    const auto& [kernel, launch, range, footprintArguments] = question;
    std::string key;
    key.reserve(128 + 32 * launch.arguments.size());
    append(key, std::array{range.global, range.offset, range.local.value_or(Triple{}),
                           Triple{range.dimensions, footprintArguments.size(), 0}});
    std::ranges::for_each(footprintArguments, [&](std::size_t index) { append(key, index); });
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const host::LaunchArgument& argument = launch.arguments[index];
        const ParameterKind kind = kernel.parameters[index].kind;
        const host::ArgumentValue& value = *argument.value;
        append(key, Span{argument.memory ? 1U : 0U, value.size});
        if (kind == ParameterKind::Value) {
            key.append(reinterpret_cast<const char*>(value.bytes.data()),
                       keyed_.hasParameter(index) ? value.bytes.size() : 0);
        } else if (argument.memory) {
            appendMemory(key, launch, *argument.memory);
        } else if (kind == ParameterKind::Sampler ? !appendSampler(key, value.handle<cl_sampler>())
                                                  : value.handle() != nullptr) {
            return {};
        }
    }
    return key;
}

std::shared_ptr<const RememberedVerdict> VerdictMemo::recall(const Question& question) const {
    const std::lock_guard lock(mutex_);
    const auto found = verdicts_.empty() ? verdicts_.end() : verdicts_.find(keyOf(question));
    return found == verdicts_.end() ? nullptr : found->second;
}

void VerdictMemo::remember(const Question& question, LaunchInputs inputs, RememberedVerdict verdict) {
    constexpr std::size_t mostVerdicts = 1024;
    constexpr std::size_t mostSpans = 1 << 18;
    // The sizes of a launch are compared with these.
    for (const AxisExtent& extent : question.kernel.ids.extents) {
        inputs |=
            extent.parameter < 0 ? LaunchInputs{} : LaunchInputs::parameter(static_cast<std::size_t>(extent.parameter));
    }
    for (std::size_t index = 0; index < question.kernel.parameters.size(); ++index) {
        const std::lock_guard lock(mutex_);
        if (question.kernel.parameters[index].kind == ParameterKind::Value && inputs.hasParameter(index) &&
            !keyed_.hasParameter(index)) {
            keyed_ |= LaunchInputs::parameter(index);
            verdicts_.clear();
        }
    }
    const std::lock_guard lock(mutex_);
    if (verdicts_.size() >= mostVerdicts || spans_ > mostSpans) {
        verdicts_.clear();
        spans_ = 0;
    }
    if (std::string key = keyOf(question); !key.empty()) {
        spans_ += spansIn(verdict);
        verdicts_[std::move(key)] = std::make_shared<RememberedVerdict>(std::move(verdict));
    }
}

}  // namespace clcheck::layer
