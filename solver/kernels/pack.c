// Copies between records and contiguous buffers, for halos and for the host's view of the state.
#include "solver/kernels/kernels.h"

// On a device an item is one value, and on the host one record.
INLINE void copy_item(const Store *store, CellRecord record, int width, int per_sheet,
                      const local_index *cells, double *buffer, int64_t index, bool into_buffer) {
    int64_t row = ON_DEVICE ? index / width : index;
    int first = ON_DEVICE ? (int)(index % width) : 0;
    int end = ON_DEVICE ? first + 1 : width;
    for (int sheet = ON_DEVICE ? first / per_sheet : 0; first < end; sheet++, first += per_sheet) {
        double *restrict own = cell_record(&store->layout, record, per_sheet, sheet, cells[row]) +
                               first - (ptrdiff_t)sheet * per_sheet;
        double *restrict packed = buffer + row * width + first;
        for (int i = 0, count = end - first < per_sheet ? end - first : per_sheet; i < count; i++) {
            if (into_buffer)
                packed[i] = own[i];
            else
                own[i] = packed[i];
        }
    }
}

static void copy(const Store *host, CellRecord record, local_index count, const local_index *cells,
                 double *buffer, bool into_buffer) {
    const Store *store = host->on_device;
    int width = record_width(record, host->sizes);
    int per_sheet = sheet_width(record, host->sizes);
    int64_t items = (int64_t)count * (ON_DEVICE ? width : 1);
    IN_PARALLEL(store, cells, buffer)
    for (int64_t index = 0; index < items; index++)
        copy_item(store, record, width, per_sheet, cells, buffer, index, into_buffer);
}

void pack(const Store *host, CellRecord record, local_index count, const local_index *cells,
          double *buffer) {
    copy(host, record, count, cells, buffer, true);
}

void unpack(const Store *host, CellRecord record, local_index count, const local_index *cells,
            const double *buffer) {
    copy(host, record, count, cells, (double *)buffer, false);
}
