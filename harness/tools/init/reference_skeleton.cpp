#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "tools/init/skeleton.hpp"

namespace clcheck {
namespace {

/// C allows names that C++ or the skeleton itself needs.
std::string cppName(std::string name) {
    constexpr std::string_view taken =
        " alignas alignof and args bitand bitor catch class clcheck compl concept decltype delete explicit export "
        "friend "
        "i mutable namespace new not operator or protected public requires std template this throw try typeid typename "
        "using virtual xor ";
    std::replace_if(
        name.begin(), name.end(), [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0; }, '_');
    return taken.find(" " + name + " ") == std::string_view::npos ? name : name + "_";
}

std::string cppType(ElementType type) {
    std::string scalar = type.scalar == Scalar::Half ? "clcheck::Half" : std::string(nameOf(type.scalar));
    if (!isFloating(type.scalar)) {
        scalar = fmt::format("std::{}int{}_t", isSignedInteger(type.scalar) ? "" : "u", 8 * sizeOf(type.scalar));
    }
    return type.lanes == 1 ? scalar : fmt::format("clcheck::Vector<{}, {}>", scalar, type.lanes);
}

/// Packed and padded by hand, so that it has the device's layout whatever made that.
std::string structDefinition(const std::string& name, const ValueType& type) {
    std::string members;
    std::size_t end = 0;
    const auto padTo = [&](std::size_t offset) {
        members += offset > end ? fmt::format("    char padding{}[{}];\n", end, offset - end) : "";
    };
    bool isPacked = false;
    for (const auto& field : type.fields) {
        if (field.offset < end) {
            continue;  // Of a union, the first member stands for all.
        }
        padTo(field.offset);
        members += fmt::format("    {} {}{};\n", cppType(field.type), cppName(field.name),
                               field.count > 1 ? fmt::format("[{}]", field.count) : "");
        isPacked = isPacked || field.offset % field.type.size() != 0 || type.size % field.type.size() != 0;
        end = field.offset + field.count * field.type.size();
    }
    padTo(type.size);
    return fmt::format("struct {}{} {{\n{}}};\n\n", isPacked ? "[[gnu::packed]] " : "", name, members);
}

class ReferenceDraft {
public:
    explicit ReferenceDraft(const SkeletonRequest& request) : request_(request) {
        for (const auto& parameter : request.kernel.parameters) {
            declare(parameter);
        }
    }

    [[nodiscard]] std::string text() const {
        std::string text = fmt::format(
            "// What `{}` should compute, in plain C++. Write it from the task, not from the kernel.\n"
            "#include <clcheck/reference.hpp>\n#include <cmath>\n#include <cstdint>\n\n",
            request_.kernel.name);
        for (const auto& entry : structs_) {
            text += entry.second;
        }
        text += "void reference(clcheck::Args& args) {\n" + declarations_;
        text +=
            "\n    // A view takes a flat index, view[i], or one per dimension, view(y, x). args.param(\"NAME\") is a "
            "param.\n";
        if (!output_.empty()) {
            text += fmt::format(
                "    for (std::size_t i = 0; i < {0}.size(); ++i) {{\n        // {0}[i] = ...;\n    }}\n", output_);
        }
        return text + "}\n";
    }

private:
    std::string typeOf(const Parameter& parameter) {
        if (parameter.kind == ParameterKind::Image) {
            return cppType(guessPixel(request_, parameter));
        }
        if (parameter.type.element || parameter.type.size == 0) {
            return cppType(parameter.type.element.value_or(ElementType{}));
        }
        const std::string& spelling = parameter.type.spelling;
        std::string name = cppName(spelling.substr(spelling.rfind(' ') + 1));
        structs_[name] = structDefinition(name, parameter.type);
        return name;
    }

    void declare(const Parameter& parameter) {
        const bool isValue = parameter.kind == ParameterKind::Value;
        if (!isValue && parameter.kind != ParameterKind::Buffer && parameter.kind != ParameterKind::Image) {
            return;
        }
        const Role role = isValue ? Role::In : guessRole(parameter);
        const char* getter = isValue ? "scalar" : role == Role::In ? "input" : role == Role::Out ? "output" : "inout";
        declarations_ += fmt::format("    {}auto {} = args.{}<{}>(\"{}\");\n", role == Role::In ? "const " : "",
                                     cppName(parameter.name), getter, typeOf(parameter), parameter.name);
        if (role != Role::In && output_.empty()) {
            output_ = cppName(parameter.name);
        }
    }

    const SkeletonRequest& request_;
    std::map<std::string, std::string> structs_;
    std::string declarations_;
    std::string output_;
};

}  // namespace

std::string referenceSkeleton(const SkeletonRequest& request) {
    return ReferenceDraft(request).text();
}

}  // namespace clcheck
