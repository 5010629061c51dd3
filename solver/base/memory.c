#include "solver/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "solver/base/error.h"

void out_of_memory(size_t bytes) {
    fprintf(stderr, "lockstep: out of memory for %.3g GB more; use more nodes or fewer cells\n",
            (double)bytes * 1e-9);
    _Exit(STATUS_RUN_FAILED);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        out_of_memory(count * size);
    return memory;
}

void *allocate_unset(size_t count, size_t size) {
    void *memory = reallocarray(nullptr, count ? count : 1, size ? size : 1);
    if (!memory)
        out_of_memory(count * size);
    return memory;
}

void *reserve(void *array, size_t *capacity, size_t needed, size_t size) {
    if (array && needed <= *capacity)
        return array;
    size_t grown = *capacity + *capacity / 2 + 16;
    *capacity = needed > grown ? needed : grown;
    void *memory = reallocarray(array, *capacity, size);
    if (!memory)
        out_of_memory(*capacity * size);
    return memory;
}

char *format_text(const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        out_of_memory(0);
    return text;
}

void *pages_allocate(size_t bytes) {
    size_t length = bytes ? bytes : 1;
    void *pages = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        out_of_memory(bytes);
    madvise(pages, length, MADV_HUGEPAGE);
    return pages;
}

void pages_release(void *pages, size_t bytes) {
    if (pages)
        munmap(pages, bytes ? bytes : 1);
}
