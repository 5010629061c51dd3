// What no kernel may be like: one thread runs alone, and then shares a variable with the others.
void share_a_variable(double *values, int count);

void share_a_variable(double *values, int count) {
#pragma omp target teams is_device_ptr(values)
    {
        double shared[2] = {values[0], values[1]};
        __asm__ volatile("" ::: "memory");
#pragma omp parallel for
        for (int i = 0; i < count; i++)
            values[i] = shared[i % 2];
    }
}
