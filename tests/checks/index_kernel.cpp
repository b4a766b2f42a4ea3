#include "tests/checks/index_kernel.hpp"

#include <fmt/core.h>

#include <random>
#include <vector>

namespace clcheck::test {
namespace {

/// In a pattern, `@` and a letter stand for a random part. Each statement has a line of its own.
class IndexKernelWriter {
public:
    explicit IndexKernelWriter(unsigned seed) : random_(seed), hasBarriers_(seed % 2 == 1) {}

    IndexKernel write() {
        // PoCL's compile time doubles with each conditional barrier.
        IndexKernel kernel{.cases = hasBarriers_ ? 1 : 6};
        kernel.text =
            fmt::format(R"(int bounded(int x, int end) {{ if (x >= end) return end - 1; return x < 0 ? 0 : x; }}
kernel void run(global const int *in, global int *out, global int *both, int which, int n, int m) {{
const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), id = y * width + x;
int a = x, own[6];
uint b = m, sum = id;
global const int *next = in;
{}
)",
                        hasBarriers_ ? "const int side = get_local_size(0), size = side * get_local_size(1);\n"
                                       "const int lid = get_local_id(1) * side + get_local_id(0);\n"
                                       "local uint tile[40];"
                                     : "");
        if (hasBarriers_ && below(3) != 0) {
            kernel.text.replace(kernel.text.find("get_global_size(0)"), 18, "48");
        }
        for (int number = 0; number < kernel.cases; ++number) {
            kernel.text += hasBarriers_ ? phases() : fmt::format("if (which == {}) {{\n{}}}\n", number, block(3));
        }
        kernel.text += "}\n";
        return kernel;
    }

private:
    int below(std::size_t count) { return static_cast<int>(random_() % count); }

    std::string oneOf(const std::vector<const char*>& patterns) {
        const std::string_view pattern = patterns.at(below(patterns.size()));
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            text += pattern[at] == '@' ? part(pattern[++at]) : std::string(1, pattern[at]);
        }
        return text;
    }

    std::string part(char kind) {
        switch (kind) {
            case 'c':
                return oneOf({"1", "2", "2", "3", "4", "5", "8"});
            case 'u':
                return oneOf({"@c", "@c", "n", "m", "(n + 1)"});
            case 'k':
                return loops_ == 0 ? part('c') : fmt::format("k{}", below(loops_));
            case 'K':
                return fmt::format("k{}", loops_);
            case 'v':
                return hasBarriers_ && below(2) == 0
                           ? oneOf({"lid", "lid", "size", "(int)get_group_id(0)", "(int)get_local_id(0)"})
                           : oneOf(
                                 {"x", "x", "y", "id", "id", "@u", "@k", "@k", "a", "(int)b", "(int)get_global_id(0)"});
            case 'e':
                return expression();
            case 'i':
                return oneOf(
                    {"@e", "id", "id * @u + @k", "id * @c + @e % @c", "id + @k * 512", "x * @u + y", "id ^ @c"});
            case 'l':
                return oneOf({"lid", "lid", "lid + @k", "size - 1 - lid", "lid ^ 1", "(lid + @u) % size", "@k", "0",
                              "lid * 2", "lid * 2 + 1", "lid / 2", "lid + size", "min(lid + 1, size - 1)", "@e & 15"});
            case 'p':
                return oneOf({"@k", "@k", "@c", "0", "@e % 6"});
            case 'r':
                return oneOf({"@u", "@u", "@u", "(x & 3)", "min(x, @u)", "(in[id] & 3)", "(@k & 7)"});
            case 't':
                return condition();
            default:
                return statements(kind == 'L');
        }
    }

    std::string expression() {
        if (depth_ >= 3 || below(3) == 0) {
            return part('v');
        }
        ++depth_;
        std::string text = below(3) != 0 ? oneOf({"(@e + @e)", "(@e + @v)", "(@e * @u)", "(@v * @u + @v)", "(@e / @u)",
                                                  "(@e % @u)", "min(@e, @e)"})
                                         : oneOf({"(@e - @v)",
                                                  "(@e >> @c)",
                                                  "(@e << @c % 4)",
                                                  "(@e & @c)",
                                                  "(@e & ~3)",
                                                  "(@e ^ @c)",
                                                  "(@e | @v)",
                                                  "max(@e - @c, 0)",
                                                  "clamp(@e - @c, 0, @u)",
                                                  "(int)abs(@v - @u)",
                                                  "(@t ? @e : @e)",
                                                  "(in[id] & 7)",
                                                  "(int)(uchar)(@e * 9)",
                                                  "mad24(@v, @u, @v)",
                                                  "(int)(@e * 0.75f)",
                                                  "bounded(@e - 1, @u)",
                                                  "(@v * @v)",
                                                  "(int)((uint)@e - 1u + @c)",
                                                  "(@e * 100000000 / 100000000)",
                                                  "(@u / (@v + 1 - m))",
                                                  "(int)floor((@v + 0.5f) / @u)",
                                                  "((@e - @c) % @c + 8)",
                                                  "((@e - @u) / @c + 4)"});
        --depth_;
        return text;
    }

    std::string condition() {
        ++depth_;
        std::string text = oneOf({"@v < @u", "@v < @u", "@e < @e", "@e >= @u", "@v == @u", "@v != 0",
                                  "@v < @u && @v > 0", "in[id] > 3", "@v <= @u || @v == 0", "@v % @c == 0",
                                  "(uint)(@v - @c) < (uint)@u", "!(@v & 1)", "@v * 0.5f < @u"});
        --depth_;
        return text;
    }

    std::string statements(bool isLoopBody) {
        loops_ += isLoopBody ? 1 : 0;
        ++nesting_;
        std::string text = block(2);
        if (isLoopBody && below(4) == 0) {
            text.insert(below(2) == 0 ? 0 : text.size(), oneOf({"if (@t) break;\n", "if (@t) continue;\n"}));
        }
        --nesting_;
        loops_ -= isLoopBody ? 1 : 0;
        return "{\n" + text + "}";
    }

    std::string statement() {
        if (nesting_ < 2 && below(5) < 2) {
            return oneOf({"if (@t) @S", "if (@t) @S else @S", "for (int @K = 0; @K < @r; @K++) @L",
                          "for (int @K = 0; @K < @r; @K++) @L", "for (int @K = @r; @K >= 0; @K -= @c) @L",
                          "for (int @K = x; @K < n * @c; @K += width) @L", "for (int @K = 1; @K <= @r; @K *= 2) @L",
                          "for (int @K = @r; @K > 0; @K >>= 1) @L", "{ int @K = 0; do @L while (++@K < @r); }",
                          "{ int @K = @r; while (@K-- > 0) @L }", "for (int @K = 0; @K != 2 * @c; @K += 2) @L",
                          "switch (@e) { case 1: @S case 2: @S break; default: a++; }"});
        }
        if (hasBarriers_ && below(3) != 0) {
            return oneOf(
                {"tile[@l] = sum;", "sum += tile[@l];", "sum += tile[@l];", "if (lid < @u) tile[lid] += tile[@l];"});
        }
        if (!hasBarriers_ && below(16) == 0) {
            return oneOf({"if (@t) return;"});
        }
        return oneOf({"out[@i] = sum;",
                      "out[@i] = sum;",
                      "out[id] = sum;",
                      "sum += in[@e];",
                      "sum += in[@i];",
                      "both[@i] += sum;",
                      "both[@i] = id;",
                      "a = both[@i] & 7;",
                      "a += @e;",
                      "a = @e;",
                      "a++;",
                      "b -= @c;",
                      "b = b * 2 % 64;",
                      "own[@p] = @v;",
                      "sum += own[@p];",
                      "own[1] = @v; a = own[1];",
                      "next += @u;",
                      "sum += *next++;",
                      "sum += vload4(@e, in).y;",
                      "vstore2((int2)(sum), @i, out);",
                      "atomic_add(&both[@e], 1);",
                      "if (in[id] & 1) out[id] = 1; else out[id] = 2;"});
    }

    std::string block(std::size_t mostStatements) {
        std::string text;
        for (int count = below(mostStatements); count >= 0; --count) {
            text += statement() + "\n";
        }
        return text;
    }

    std::string phases() {
        const auto barrier = [&] { return below(8) == 0 ? "" : "barrier(CLK_LOCAL_MEM_FENCE);\n"; };
        std::string text = oneOf({"tile[lid] = sum;\n", "tile[lid] = sum;\n", "if (@t) tile[lid] = sum;\n",
                                  "for (int k = lid; k < @u * 4; k += size) tile[k] = sum;\n"});
        text += barrier();
        const bool loops = below(2) == 0;
        if (loops) {
            text += oneOf({"for (int k0 = 0; k0 < @u; k0++) {\n", "for (int k0 = size / 2; k0 > 0; k0 /= 2) {\n",
                           "for (int k0 = 1; k0 < size; k0 *= 2) {\n"});
        }
        loops_ = nesting_ = loops ? 1 : 0;
        for (int count = below(2); count >= 0; --count) {
            text += loops && below(3) == 0 ? "if (lid < k0) tile[lid] += tile[lid + k0];\n" : block(2);
            text += barrier();
        }
        loops_ = nesting_ = 0;
        text += loops ? "}\n" : "";
        return text + block(2) + "out[id] = sum;\n";
    }

    std::mt19937 random_;
    bool hasBarriers_;
    int depth_ = 0;
    int nesting_ = 0;
    int loops_ = 0;
};

}  // namespace

IndexKernel indexKernel(unsigned seed) {
    return IndexKernelWriter(seed).write();
}

}  // namespace clcheck::test
