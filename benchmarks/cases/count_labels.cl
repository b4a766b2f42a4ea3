kernel void count_labels(global const int* labels, global uint* counts) {
    atomic_inc(&counts[labels[get_global_id(0)]]);
}
