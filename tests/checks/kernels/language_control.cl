// no findings
#define NEXT(p) next(p)

int next(int *state) { return *state = *state % 100 * 3 + 1; }

__kernel void inner(__global int *out, int value)
{
    __constant int steps[2] = {3, 4};
    out[get_global_id(0)] = value * steps[value & 1];
}

__kernel __attribute__((vec_type_hint(int))) void test(__global int *a, __global int *out)
{
    int g = get_global_id(0), sum = 0, i = 0;
    switch (g % 4) {
        int scratch;
    case 0:
        scratch = 2;
        sum += scratch;
    case 1:
    case 2: {
        sum += a[g];
        break;
    }
    default:
        goto loop;
    }
    sum++;
loop:
    if (i < g) {
        sum += (i++, i);
        goto loop;
    }
#pragma unroll
    for (int j = 0, *p = &sum; j < 3; j++)
        *p += j;
    for (;;)
        if (--i < 0)
            break;
        else if (i & 1)
            continue;
        else
            a[g] = NEXT(&sum) - NEXT(&sum);
    inner(out, sum % 1000);
}
