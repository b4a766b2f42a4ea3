// Multiplies matrices with ViennaCL, at a size that its tiles do not divide.

#define VIENNACL_WITH_OPENCL
#include <iostream>
#include <vector>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>

int main() {
    constexpr std::size_t size = 100;
    std::vector<std::vector<float>> rows(size, std::vector<float>(size));
    for (std::size_t index = 0; index < size * size; ++index) {
        rows[index / size][index % size] = static_cast<float>(index % 7);
    }
    viennacl::matrix<float> matrix(size, size);
    viennacl::copy(rows, matrix);
    const viennacl::matrix<float> square = viennacl::linalg::prod(matrix, matrix);
    viennacl::copy(square, rows);
    for (const auto& row : rows) {
        std::cout << row.front() << ' ' << row.back() << '\n';
    }
}
