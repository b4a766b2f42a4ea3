typedef struct Node {
    global struct Node* next;
    global int* values;
    int count;
} Node;

// Each work-item adds to one value of every node.
kernel void raise_values(global Node* first, int stride) {
    for (global Node* node = first; node != 0;) {
        global int* values = node->values;
        // shared_memory: expect out-of-bounds/object: wrote 4 bytes at byte 64 of a block of shared virtual memory,
        // which has 64 bytes
        // shared_memory: expect race/across-groups: byte 0 of a block of shared virtual memory
        // unified_memory: expect out-of-bounds/object: at byte 256 of a block of shared virtual memory
        values[get_global_id(0) * stride] = get_global_id(0) + node->count;
        node = node->next;
    }
}

kernel void count_values(global const Node* first, global int* total) {
    *total = 0;
    for (global const Node* node = first; node != 0; node = node->next) {
        // expect api-misuse/use-after-release: read 4 bytes at byte 0 of a block of shared virtual memory that has
        // been freed
        *total += node->values[0];
    }
}

kernel void stamp(global int* cells, int shift) {
    // shared_memory: expect out-of-bounds/object: wrote element 32 of `cells`, which points to byte 128 of a block of
    // 256 bytes
    // unified_memory: expect out-of-bounds/object: wrote element 64 of `cells`, which has 64
    cells[(int)get_global_id(0) + shift] = 7;
}

kernel void copy(global const int* from, global int* to) {
    // shared_memory: expect race/across-groups: of `
    // shared_memory: expect api-misuse/read-only-written: whose block of shared virtual memory was created with
    to[get_global_id(0)] = from[get_global_id(0)];
}
