#include "tools/fix/case_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "cases/read/toml_text.hpp"

namespace clcheck::fix {
namespace {

class CaseEditor {
public:
    CaseEditor(const Subject& subject, const std::string& text, const EditRequest& facts)
        : subject_(subject), text_(text), facts_(facts), root_(parseToml(text, subject.caseName())) {
        const Node* variants = root_.find("variants");
        own_ = variants == nullptr ? nullptr : variants->find(subject.id.declaredAs);
    }

    void editLaunches() {
        editLaunch(entry("global"), entry("local"));
        const Node* launches = entry("launches");
        for (const Node* launch : launches == nullptr ? std::vector<const Node*>{} : launches->items()) {
            editLaunch(launch->find("global"),
                       launch->find("local") != nullptr ? launch->find("local") : entry("local"));
        }
    }

    void editArgument(const Parameter& parameter) {
        const Node* argument =
            own_ != nullptr && own_->find("args") != nullptr ? own_->find("args")->find(parameter.name) : nullptr;
        if (argument == nullptr && root_.find("args") != nullptr) {
            argument = root_.find("args")->find(parameter.name);
        }
        if (argument == nullptr) {
            return;
        }
        if (parameter.kind == ParameterKind::Value && has(Kind::OutOfBounds)) {
            dropFactors(*argument, Basis::Search, 12);
        }
        if (!argument->isTable()) {
            return;
        }
        const Node* type = argument->find("type");
        if (type != nullptr && parameter.type.element && has(Kind::Reinterpretation, parameter.name)) {
            const std::string name = parameter.type.element->name();
            replace(*type, tomlString(name), Basis::Remedy, parameter.kind == ParameterKind::Value ? 9 : 12,
                    fmt::format("let the host pass `{}` as `{}`", parameter.name, name));
        }
        const Node* bytes = argument->find("local");
        if (bytes != nullptr && has(Kind::OutOfBounds, parameter.name)) {
            const std::string size = fmt::format("{} * {}", factorText(*bytes), parameter.type.size);
            replace(*bytes, tomlString(size), Basis::Remedy, 11,
                    fmt::format("give `{}` its size in bytes, not in elements", parameter.name));
        }
    }

    std::vector<Candidate> take() { return std::move(candidates_); }

private:
    static std::string spelling(const Node& node) {
        return node.isText() ? tomlString(node.text) : std::to_string(node.integer);
    }
    static std::string expression(const Node& node) { return node.isText() ? node.text : spelling(node); }
    static std::string factorText(const Node& node) {
        return expression(node).find_first_of("+-") == std::string::npos ? expression(node) : "(" + node.text + ")";
    }

    [[nodiscard]] const Node* entry(const char* key) const {
        return own_ != nullptr && own_->find(key) != nullptr ? own_->find(key) : root_.find(key);
    }

    [[nodiscard]] bool has(Kind kind, const std::string& object = {}) const {
        return std::ranges::any_of(facts_.symptoms, [&](const Symptom& symptom) {
            return symptom.kind() == kind && (object.empty() || symptom.object == object);
        });
    }

    /// A node knows only its line, so its value is looked for there, after its key.
    [[nodiscard]] std::optional<TextEdit> find(const Node& node, std::size_t earliest = 0) const {
        std::size_t start = 0;
        for (unsigned line = 1; line < node.place.line; ++line) {
            start = text_.find('\n', start) + 1;
        }
        const std::size_t end = text_.find('\n', start);
        const std::size_t key = text_.find(node.key, start);
        const std::size_t at =
            text_.find(spelling(node), std::max(earliest, key < end ? key + node.key.size() : start));
        return at < end ? std::optional(TextEdit{subject_.caseName(), at, spelling(node).size()}) : std::nullopt;
    }

    void replace(const Node& node, const std::string& value, Basis basis, int cost, std::string message) {
        if (auto edit = find(node)) {
            edit->text = value;
            candidates_.push_back({{*edit}, std::move(message), node.place.line, cost, basis});
        }
    }

    /// As where bytes are passed for elements.
    void dropFactors(const Node& node, Basis basis, int cost) {
        static const std::regex factor(R"(\b\d+ *\* *| *\* *\d+\b)");
        constexpr std::size_t longestExpression = 200;
        if (node.text.size() > longestExpression) {
            return;
        }
        for (std::sregex_iterator match(node.text.begin(), node.text.end(), factor), end; match != end; ++match) {
            const std::string shorter = match->prefix().str() + match->suffix().str();
            replace(node, tomlString(shorter), basis, cost,
                    fmt::format("let the host use `{}` for `{}`, not `{}`", shorter, node.key, node.text));
        }
    }

    void editLaunch(const Node* global, const Node* local) {
        const auto sizes = global == nullptr ? std::vector<const Node*>{} : global->items();
        const auto groups = local == nullptr ? std::vector<const Node*>{} : local->items();
        Candidate rounded{.message = "round the launch up to whole groups", .cost = 10, .basis = Basis::Remedy};
        for (std::size_t axis = 0, earliest = 0; axis < sizes.size(); ++axis) {
            // A smaller launch does less work, so only a comparison can speak for it.
            if (has(Kind::OutOfBounds)) {
                dropFactors(*sizes[axis], Basis::Search, 10);
            }
            auto edit = find(*sizes[axis], earliest);
            if (edit && axis < groups.size()) {
                edit->text =
                    tomlString(fmt::format("round_up({}, {})", expression(*sizes[axis]), expression(*groups[axis])));
                rounded.edits.push_back(*edit);
                rounded.line = global->place.line;
                earliest = edit->end();
            }
        }
        if (has(Kind::LaunchError) && !rounded.edits.empty()) {
            candidates_.push_back(rounded);
        }
        auto first = sizes.size() < 2 ? std::nullopt : find(*sizes[0]);
        auto second = first ? find(*sizes[1], first->end()) : std::nullopt;
        if (second && has(Kind::UnwrittenOutput) && spelling(*sizes[0]) != spelling(*sizes[1])) {
            first->text = spelling(*sizes[1]);
            second->text = spelling(*sizes[0]);
            candidates_.push_back({{*first, *second}, "exchange the launch's first two sizes", global->place.line, 16});
        }
    }

    const Subject& subject_;
    const std::string& text_;
    const EditRequest& facts_;
    Node root_;
    const Node* own_ = nullptr;  ///< The variant's table.
    std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Candidate> listCaseEdits(const Subject& subject, const std::string& text, const EditRequest& facts,
                                     const std::vector<KernelSignature>& kernels) {
    CaseEditor editor(subject, text, facts);
    editor.editLaunches();
    for (const LaunchFacts& launch : facts.launches) {
        for (const Parameter& parameter :
             std::ranges::find(kernels, launch.kernel, &KernelSignature::name)->parameters) {
            editor.editArgument(parameter);
        }
    }
    return editor.take();
}

}  // namespace clcheck::fix
