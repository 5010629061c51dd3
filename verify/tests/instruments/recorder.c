// Stands where a profiler would: a roctx library and an NVTX tool. It writes "+name" for each push
// and "-" for each pop, a line each, to roctx.log or nvtx.log in the current folder.
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

static int note(const char *path, const char *sign, const char *name) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    dprintf(file, "%s%s\n", sign, name);
    return close(file);
}

// NOLINTBEGIN(readability-identifier-naming): the vendors' names
int roctxRangePushA(const char *name) {
    return note("roctx.log", "+", name);
}

int roctxRangePop(void) {
    return note("roctx.log", "-", "");
}

static int push(const char *name) {
    return note("nvtx.log", "+", name);
}

static int pop(void) {
    return note("nvtx.log", "-", "");
}

typedef void (*Function)(void);
typedef struct {
    size_t size;
    int (*get_table)(int module, Function ***table, unsigned *size);
} Callbacks;

int InitializeInjectionNvtx2(const void *(*get_export)(uint32_t)) {
    const Callbacks *callbacks = get_export(1);
    Function **table = nullptr;
    unsigned size = 0;
    if (!callbacks || callbacks->size < sizeof *callbacks ||
        !callbacks->get_table(1, &table, &size) || size <= 11)
        return 0;
    *table[9] = (Function)push;
    *table[11] = (Function)pop;
    return 1;
}
// NOLINTEND(readability-identifier-naming)
