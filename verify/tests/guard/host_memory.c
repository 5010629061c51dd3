// Redirects the executable's own allocations to an arena that one mprotect call covers.
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "verify/tests/guard/guard.h"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)

// glibc's allocator. dlsym itself allocates, so it cannot find these.
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *memory);

enum { HEAP, STACK, CONSTANTS, VARIABLES, RANGE_COUNT };
static AddressRange ranges[RANGE_COUNT], executable_code;
static atomic_uintptr_t heap_end;

#define IS_CALLED_BY_EXECUTABLE() range_contains(executable_code, __builtin_return_address(0))

// The first object is the executable. The dynamic linker must still read its first segment, which
// has the symbols, and its relocated constants, which have the dynamic section.
static int find_segments(struct dl_phdr_info *object, size_t, void *) {
    size_t page_mask = round_up_to_page(1) - 1;
    for (int index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[index];
        uintptr_t begin = object->dlpi_addr + header->p_vaddr;
        AddressRange pages = {begin & ~page_mask, round_up_to_page(begin + header->p_memsz)};
        if (header->p_type == PT_LOAD && (header->p_flags & PF_X))
            executable_code = pages;
        else if (header->p_type == PT_LOAD && header->p_offset > 0)
            ranges[(header->p_flags & PF_W) ? VARIABLES : CONSTANTS] = pages;
        else if (header->p_type == PT_GNU_RELRO && pages.end > ranges[VARIABLES].begin)
            ranges[VARIABLES].begin = pages.end;
    }
    return 1;
}

void host_memory_start(const void *stack_end) {
    ranges[HEAP] = reserve_arena(PROT_READ | PROT_WRITE);
    heap_end = ranges[HEAP].begin;
    ranges[STACK].begin = ranges[STACK].end = (uintptr_t)stack_end;
    dl_iterate_phdr(find_segments, nullptr);
}

void host_memory_protect(uintptr_t stack_begin) {
    ranges[STACK].begin = stack_begin;
    for (int index = 0; index < RANGE_COUNT; index++)
        protect_range(ranges[index], PROT_NONE);
}

void host_memory_unprotect(void) {
    for (int index = 0; index < RANGE_COUNT; index++)
        protect_range(ranges[index], index == CONSTANTS ? PROT_READ : PROT_READ | PROT_WRITE);
}

bool host_memory_contains(const void *address) {
    for (int index = 0; index < RANGE_COUNT; index++)
        if (range_contains(ranges[index], address))
            return true;
    return false;
}

// The size of a block is stored just before it.
void *host_memory_allocate(size_t bytes, size_t alignment) {
    if (bytes > ranges[HEAP].end - ranges[HEAP].begin)
        return nullptr;
    uintptr_t begin = atomic_fetch_add(&heap_end, sizeof(size_t) + alignment + bytes);
    begin = (begin + sizeof(size_t) + alignment - 1) / alignment * alignment;
    if (begin + bytes > ranges[HEAP].end)
        report_violation("memory guard: the host arena is exhausted; use a smaller case\n");
    size_t *block = (size_t *)begin;
    block[-1] = bytes;
    return block;
}

static size_t get_block_size(const void *block) {
    return ((const size_t *)block)[-1];
}

static void *allocate_block(size_t count, size_t size) {
    size_t bytes = 0;
    return __builtin_mul_overflow(count, size, &bytes)
               ? nullptr
               : host_memory_allocate(bytes, alignof(max_align_t));
}

// Returns the whole pages of a block to the system.
static void release_block(void *block, size_t bytes) {
    uintptr_t begin = round_up_to_page((uintptr_t)block);
    uintptr_t end = ((uintptr_t)block + bytes) & ~(round_up_to_page(1) - 1);
    if (end > begin)
        madvise((void *)begin, end - begin, MADV_DONTNEED);
}

static void *resize_block(void *block, size_t count, size_t size, bool is_called_by_executable) {
    if (!range_contains(ranges[HEAP], block)) {
        size_t bytes = 0;
        if (!block && is_called_by_executable)
            return allocate_block(count, size);
        return __builtin_mul_overflow(count, size, &bytes) ? nullptr : __libc_realloc(block, bytes);
    }
    void *resized = allocate_block(count, size);
    if (resized) {
        size_t old_bytes = get_block_size(block);
        memcpy(resized, block, old_bytes < count * size ? old_bytes : count * size);
        release_block(block, old_bytes);
    }
    return resized;
}

EXPORT void *malloc(size_t bytes) {
    return IS_CALLED_BY_EXECUTABLE() ? allocate_block(1, bytes) : __libc_malloc(bytes);
}

EXPORT void *calloc(size_t count, size_t size) {
    return IS_CALLED_BY_EXECUTABLE() ? allocate_block(count, size) : __libc_calloc(count, size);
}

EXPORT void *aligned_alloc(size_t alignment, size_t bytes) {
    return IS_CALLED_BY_EXECUTABLE()
               ? host_memory_allocate(bytes,
                                      alignment > sizeof(size_t) ? alignment : sizeof(size_t))
               : __libc_memalign(alignment, bytes);
}

EXPORT void *realloc(void *block, size_t bytes) {
    return resize_block(block, 1, bytes, IS_CALLED_BY_EXECUTABLE());
}

EXPORT void *reallocarray(void *block, size_t count, size_t size) {
    return resize_block(block, count, size, IS_CALLED_BY_EXECUTABLE());
}

EXPORT void free(void *block) {
    if (range_contains(ranges[HEAP], block))
        release_block(block, get_block_size(block));
    else
        __libc_free(block);
}

EXPORT void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
    if (!IS_CALLED_BY_EXECUTABLE() || address || flags != (MAP_PRIVATE | MAP_ANONYMOUS))
        return (void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset);
    void *pages = host_memory_allocate(round_up_to_page(bytes), round_up_to_page(1));
    return pages ? pages : MAP_FAILED;
}

EXPORT int munmap(void *pages, size_t bytes) {
    if (!range_contains(ranges[HEAP], pages))
        return (int)syscall(SYS_munmap, pages, bytes);
    release_block(pages, round_up_to_page(bytes));
    return 0;
}

// Huge pages would make the arena's sparse blocks resident.
EXPORT int madvise(void *pages, size_t bytes, int advice) {
    if (advice == MADV_HUGEPAGE && range_contains(ranges[HEAP], pages))
        return 0;
    return (int)syscall(SYS_madvise, pages, bytes, advice);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)
