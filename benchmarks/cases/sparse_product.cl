// Each row has room for 16 entries.
kernel void sparse_product(global const int* lengths, global const int* columns, global const float* entries,
                           global const float* vector, global float* product) {
    const int row = get_global_id(0);
    float sum = 0;
    for (int entry = 16 * row; entry < 16 * row + lengths[row]; ++entry) {
        sum += entries[entry] * vector[columns[entry]];
    }
    product[row] = sum;
}
