__kernel void test(__global const int *a, __global int *out)
{
    int g = get_global_id(0), sum = 0;
    for (int round = 0; round < 2; round++) {
        switch (round) {
            case 0:;
                int fresh = a[g];
            case 1:
                sum += fresh;           // error: uninitialized "`fresh`"
        }
        if (round == 1)
            goto late;
        int table[2] = {1, 2};
    late:
        sum += table[1];                // error: uninitialized "element 1 of `table`"
    }
    {  // triggers: 18
        int g = g + 1;                  // error: uninitialized "`g`"
        sum += g;
    }
    int size = sizeof size, set = 3;
    if (g == 5)
        goto done;
    set = 4;
done:
    out[g] = sum + size + set;
}
