find_package(PNG REQUIRED)
find_package(tomlplusplus REQUIRED)

# Apart, so that the OpenCL layer can write NPY files without loading more libraries into the user's program.
clcheck_library(npy SOURCES npy.cpp shape.cpp USES clcheck_model)

clcheck_library(case
    SOURCES case_file.cpp data_file.cpp element_layout.cpp expression.cpp find_cases.cpp generate.cpp host_buffer.cpp
            image_format.cpp input_file.cpp literal_elements.cpp match_arguments.cpp netpbm.cpp node.cpp number.cpp
            overrides.cpp params.cpp png.cpp read_arguments.cpp read_contents.cpp read_launches.cpp read_variant.cpp
            standalone_case.cpp case_skeleton.cpp launch_guess.cpp reference_skeleton.cpp toml_text.cpp workload.cpp
            picture.cpp python_skeleton.cpp
    USES clcheck_npy clcheck_public)
target_link_libraries(clcheck_case PRIVATE PNG::PNG tomlplusplus::tomlplusplus)
