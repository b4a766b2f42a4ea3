__kernel void test(__global long *out, int zero)
{
    int lowest = INT_MIN + zero;
    long wide = LONG_MIN + zero;
    long sum = (int)abs(lowest) - 1;                    // error: overflow "-2,147,483,648 - 1"
    sum ^= (int)abs_diff(lowest, zero) - 1;             // error: overflow "-2,147,483,648 - 1"
    sum ^= (long)abs(wide) - 1;                         // error: overflow "-9,223,372,036,854,775,808 - 1"
    sum ^= (as_int2(abs((int2)(1, lowest))) - 1).y;     // error: overflow "in lane 1"
    out[get_global_id(0)] = sum ^ abs((char)(zero - 128));
}
