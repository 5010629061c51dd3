// Linked while configuring, to test the toolchain of a GPU. Exits with 0 if it ran on a device.
#include <omp.h>

int main(void) {
    int is_host = 1;
#pragma omp target map(from : is_host)
    is_host = omp_is_initial_device();
    return is_host;
}
