__kernel void test(__global const int *a)
{
    __local int first[8], second[8];
    event_t none = 0, unset;
    wait_group_events(1, &none);                            // error: race/invalid-event
    wait_group_events(1, &unset);                           // error: race/invalid-event
    event_t e = async_work_group_copy(first, a, 8, 0);
    wait_group_events(1, &e);
    wait_group_events(1, &e);                               // warning: race/released-event
    async_work_group_copy(second, a, 8, 0);                 // error: race/copy-not-awaited
}
