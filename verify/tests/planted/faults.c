// Planted faults, for tests. The linker puts these functions in place of the solver's own, so no
// other executable holds any of this. LOCKSTEP_FAULT names one fault: see docs/mismatches.md.
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/case/keys.h"
#include "solver/driver/provenance.h"
#include "solver/trace/snapshot.h"
#include "solver/trace/trace.h"

#define FAULT_VARIABLE "LOCKSTEP_FAULT"

#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

typedef enum { FAULT_NONE, FAULT_ULP, FAULT_HALO, FAULT_DEVICE, FAULT_SLOW } FaultKind;

typedef struct {
    FaultKind kind;
    char *kernel, *once;
    int64_t step, cell;
    StepPosition position;
    int side, entry;
    double percent;
} Fault;

KEY_CHOICES(kind_name, "none", "ulp", "halo", "device", "slow")

#define NUMBER(name, type, field, initial)                                                         \
    {"fault." name, &(type), offsetof(Fault, field), initial, .least = 0, .most = 1e9}

static const Key ROWS[] = {
    {"fault.kind", &KEY_CHOICE, offsetof(Fault, kind), "none", .choice = kind_name},
    {"fault.kernel", &KEY_TEXT, offsetof(Fault, kernel), .initial = ""},
    {"fault.once", &KEY_PATH, offsetof(Fault, once), .initial = "none"},
    NUMBER("step", KEY_COUNT, step, "1"),
    NUMBER("try", KEY_INT, position.attempt, "1"),
    NUMBER("stage", KEY_INT, position.stage, "0"),
    NUMBER("pass", KEY_INT, position.pass, "0"),
    NUMBER("cell", KEY_COUNT, cell, "0"),
    NUMBER("side", KEY_INT, side, "0"),
    NUMBER("entry", KEY_INT, entry, "0"),
    NUMBER("percent", KEY_REAL, percent, "10"),
};
static const KeyTable FAULT_KEYS = {ROWS, COUNT_OF(ROWS)};

// The wrapped functions have no argument that could carry this.
static struct {
    Fault fault;
    const KernelOutputKind *output;
    Region slowed;
    const Simulation *simulation;
    StepPosition position;
} planted;

static bool read_fault(const char *text, Fault *fault, Error *error) {
    keys_store_defaults(FAULT_KEYS, fault);
    IniFile entries = {};
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        char *setting = format_text("fault.%s%.*s", entries.count ? "" : "kind=", length, text);
        if (ini_file_add_override(&entries, setting, error))
            keys_store(FAULT_KEYS, &entries.entries[entries.count - 1], fault, error);
        free(setting);
        text += length;
    }
    ini_file_free(&entries);
    return error->status == STATUS_PASSED;
}

// Where a kernel's output is whole, and nothing has read it yet. TRACE_POINTS for none.
static TracePoint point_after(const KernelOutputKind *kind) {
    switch (kind - KERNEL_OUTPUT_KINDS) {
    case OUTPUT_RECONSTRUCTION:
    case OUTPUT_GRADIENTS:
        return AFTER_RECONSTRUCTION;
    case OUTPUT_FLUX:
    case OUTPUT_BOUNDARY:
        return AFTER_FLUXES;
    case OUTPUT_CASCADE_DEMOTION:
        return AFTER_DEMOTION;
    case OUTPUT_UPDATE:
        return AFTER_UPDATE;
    case OUTPUT_TIME_STEP:
        return AFTER_TIME_STEP;
    default:
        return TRACE_POINTS;
    }
}

static bool find_kernel(const Fault *fault, Sizes sizes, Error *error) {
    for (Region region = FIRST_KERNEL_REGION; region < REGION_COUNT; region++)
        if (fault->kind == FAULT_SLOW && strcmp(region_name(region), fault->kernel) == 0)
            planted.slowed = region;
    for (KernelOutput output = 0; output < KERNEL_OUTPUTS; output++) {
        const KernelOutputKind *kind = &KERNEL_OUTPUT_KINDS[output];
        bool suits = fault->kind == FAULT_ULP
                         ? output == OUTPUT_STATE || point_after(kind) != TRACE_POINTS
                         : fault->kind != FAULT_SLOW && kind->exchange;
        if (suits && strcmp(kind->name, fault->kernel) == 0 &&
            fault->entry < record_width(kind->record, sizes))
            planted.output = kind;
    }
    return fault->kind == FAULT_NONE || planted.slowed || planted.output ||
           fail(error, STATUS_BAD_INPUT, FAULT_VARIABLE ": no kernel '%s' with entry %d takes '%s'",
                fault->kernel, fault->entry, kind_name(fault->kind));
}

// The fault strikes only the run that makes the file.
static bool has_struck_before(MPI_Comm comm, const char *marker) {
    int descriptor = comm_rank(comm) == 0 ? open(marker, O_WRONLY | O_CREAT | O_EXCL, 0666) : -1;
    if (descriptor >= 0)
        close(descriptor);
    return comm_sum(comm, descriptor >= 0) == 0;
}

static void add_one_ulp(Simulation *simulation) {
    const Fault *fault = &planted.fault;
    if (planted.output->extent == OVER_NOTHING) {
        simulation->stable_step = nextafter(simulation->stable_step, INFINITY);
        return;
    }
    const Domain *domain = &simulation->discretisation.domain;
    const CellAddress *address = domain_find(domain, fault->cell);
    if (!address || address->cell >= domain->owned_count ||
        fault->side >= domain_side_count(domain, address->cell))
        return;
    size_t link = domain->link_start[address->cell] + (size_t)fault->side;
    local_index place = planted.output->extent == OVER_CELLS
                            ? address->cell
                            : simulation->discretisation.faces.of_side[link];
    Transfer transfer = transfer_create(planted.output->record, simulation->sizes, 1, &place);
    transfer_out(simulation->store, &transfer);
    double *value = (double *)transfer.values.host + fault->entry;
    *value = nextafter(*value, INFINITY);
    transfer_in(simulation->store, &transfer);
    transfer_free(&transfer);
}

static bool is_due(FaultKind kind, StepPosition at) {
    const Fault *fault = &planted.fault;
    return fault->kind == kind && planted.simulation->steps + 1 == fault->step &&
           !planted.simulation->timer.paused && at.attempt == fault->position.attempt &&
           at.stage == fault->position.stage && at.pass == fault->position.pass;
}

// The kernel `state` stands for a stray write between two steps.
static void between_steps(Simulation *simulation) {
    planted.position = (StepPosition){.attempt = 1};
    if (planted.fault.kind == FAULT_ULP && planted.output == &KERNEL_OUTPUT_KINDS[OUTPUT_STATE] &&
        simulation->steps == planted.fault.step)
        add_one_ulp(simulation);
}

WRAP(bool, trace_open, Simulation *simulation, const char *folder, Error *error) {
    const char *text = getenv(FAULT_VARIABLE);
    Fault *fault = &planted.fault;
    if (read_fault(text ? text : "", fault, error))
        find_kernel(fault, simulation->sizes, error);
    bool valid = all_succeeded(simulation->comm, error);
    if (!valid || (fault->once && has_struck_before(simulation->comm, fault->once)))
        fault->kind = FAULT_NONE;
    keys_release(FAULT_KEYS, fault);
    planted.simulation = simulation;
    between_steps(simulation);
    return valid && __real_trace_open(simulation, folder, error);
}

WRAP(bool, trace_state, Simulation *simulation, Error *error) {
    between_steps(simulation);
    return __real_trace_state(simulation, error);
}

WRAP(void, trace_point, Simulation *simulation, TracePoint point) {
    if (!simulation->timer.paused)
        position_advance(&planted.position, point);
    if (is_due(FAULT_ULP, planted.position) && point == point_after(planted.output))
        add_one_ulp(simulation);
    __real_trace_point(simulation, point);
}

// The exchange that a fault of this kind is to spoil now, or null.
static const Exchange *spoiled_exchange(FaultKind kind) {
    StepPosition at = planted.position;
    if (planted.output == &KERNEL_OUTPUT_KINDS[OUTPUT_HALO_AVERAGES])
        position_advance(&at, AFTER_RECONSTRUCTION); // it arrives before its stage's first point
    return is_due(kind, at) ? output_exchange(planted.simulation, planted.output) : nullptr;
}

// The messages arrive, but the ghosts keep their old values.
WRAP(void, exchange_end, Exchange *exchange, const Store *store, Timer *timer) {
    if (exchange == spoiled_exchange(FAULT_HALO))
        halo_end(&exchange->halo);
    else
        __real_exchange_end(exchange, store, timer);
}

// The host has the new ghosts, and the device the old ones. A CPU variant does not notice.
WRAP(void, mirror_update_device, const Mirror *mirror) {
    const Exchange *exchange = spoiled_exchange(FAULT_DEVICE);
    if (!exchange || mirror != &exchange->incoming.values)
        __real_mirror_update_device(mirror);
}

WRAP(void, timer_enter, Timer *timer, Region region) {
    if (planted.fault.kind == FAULT_SLOW && timer->current == planted.slowed &&
        region != planted.slowed && !timer->paused) {
        double now = wall_seconds();
        double until = now + (now - timer->entered) * planted.fault.percent / 100;
        while (wall_seconds() < until)
            continue;
    }
    __real_timer_enter(timer, region);
}

WRAP(json_t *, provenance_json, void) {
    json_t *provenance = __real_provenance_json();
    if (getenv(FAULT_VARIABLE))
        json_object_set_new(json_object_get(provenance, "environment"), FAULT_VARIABLE,
                            json_string(getenv(FAULT_VARIABLE)));
    return provenance;
}
