global int tickets = 100;
global int ledger[8];
global int* global cursor = ledger, * global book = ledger;
global atomic_int visits;

int next_serial(void) {
    static int serial = 7;
    return serial++;
}

kernel void sell(int amount) {
    tickets -= amount;
    ledger[cursor++ - ledger] = next_serial();
}

kernel void visit(void) {
    atomic_fetch_add_explicit(&visits, 1, memory_order_relaxed, memory_scope_device);
}

kernel void grab(void) {
    tickets = get_global_id(0);
}

kernel void audit(global int* report) {
    report[get_global_id(0)] = tickets + 1000 * book[get_global_id(0)];
}

kernel void count_visits(global int* report) {
    report[0] = atomic_load_explicit(&visits, memory_order_relaxed, memory_scope_device);
}
