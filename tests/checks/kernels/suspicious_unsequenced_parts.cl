__kernel void test(__global int *out, int zero)
{
    struct { int x, y; } w = {zero, zero}, *p = &w;
    int j = zero, t[8] = {0};
    int sum = t[w.x] + w.x++;       // warning: suspicious/unsequenced "`w.x++` changes `w.x`"
    sum += p->y + p->y++;           // warning: suspicious/unsequenced
    sum += t[j]++ * t[j];           // warning: suspicious/unsequenced
    int2 v = (int2)(j++, j);        // warning: suspicious/unsequenced
    sum += v.x++ + any(v);          // warning: suspicious/unsequenced
    sum += t[w.y] + w.x++ + t[0]++ + t[1] + v.x++ + v.y;
    w.x = w.y = w.x + 1;
    v = (int2)(j++, sum);
    out[get_global_id(0)] = sum + v.x + w.x;
}
