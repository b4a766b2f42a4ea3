int *pairOf(int g)
{
    int pair[2] = {g, g + 1};
    return pair;  // warning: suspicious "`pairOf` returns a pointer into its own `pair`"
}

int *addressOf(int copy)
{
    int *moved = &copy;
    return moved;  // warning: suspicious "`copy`"
}

int *orFallback(int *given, int g)
{
    int fallback = 0;
    return g < 0 ? &fallback : given;
}

int *second(int *values) { return values + 1; }

int *throughAnother(int g)
{
    int values[2] = {g, g};
    return second(values);  // warning: suspicious "`throughAnother`"
}

__kernel void test(__global int *out)
{
    int g = get_global_id(0);
    int own[2] = {g, g};
    pairOf(g);  // triggers: 4
    addressOf(g);  // triggers: 10
    throughAnother(g);  // triggers: 24
    out[g] = *orFallback(own, g) + *second(own);
}
